import type { Gate, Middleware, Run, ToolCall, ToolResult, Verdict } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import { SYNONYMS } from '../vocabulary.ts';
import type { Outcome } from './execute.ts';
import { hooksOf, type Hook, type HookEvent } from './read.ts';

const MOST_CONTINUATIONS = 8;

interface State {
  /** What the hooks said of each call under way, by its id. */
  readonly verdicts: Map<string, Verdict>;
  /** The calls that passed the checkpoint. */
  readonly started: Set<string>;
  continuations: number;
}

const states = new WeakMap<Run, State>();

/** A hook's refusal goes through the checkpoint like any other, so that the receipt lists it. */
export const hookGate: Gate = {
  name: 'hooks',
  check: (call, run) => (call.probe ? undefined : states.get(run)?.verdicts.get(call.id)),
};

export const hookMiddleware: Middleware = {
  name: 'hooks',
  honours: ['hooks'],
  async tool(requested, run, next) {
    if (hooksOf(run.agent).length === 0 || requested.malformed !== undefined) return next(requested);
    const { verdicts, started } = stateOf(run);
    const { call, verdict } = await beforeCall(requested, run);
    if (verdict) verdicts.set(call.id, verdict);
    const result = await next(call).finally(() => verdicts.delete(call.id));
    return started.delete(call.id) && !result.isError ? afterCall(call, result, run) : result;
  },
  event(event, run) {
    if (event.type === 'tool-start') states.get(run)?.started.add(event.call.id);
  },
  async idle(run) {
    // In an agent's own file, `Stop` means the end of that agent, at any depth.
    const hooks = run.parent
      ? [
          ...matching(run, 'SubagentStop', run.agent.name),
          ...matching(run, 'Stop').filter(({ from }) => from === 'agent'),
        ]
      : matching(run, 'Stop');
    if (hooks.length === 0) return undefined;
    const state = stateOf(run);
    const objections = await collect(hooks, run, { stop_hook_active: state.continuations > 0 });
    if (objections === '') return undefined;
    if (++state.continuations > MOST_CONTINUATIONS) {
      run.stop(
        'limit',
        `A Stop hook sent the agent back ${MOST_CONTINUATIONS} times, and still objects: ${objections}`,
      );
      return undefined;
    }
    return {
      role: 'user',
      content: [{ type: 'text', text: `A Stop hook says: ${objections}` }],
      meta: { hooks: 'Stop' },
    };
  },
};

async function beforeCall(requested: ToolCall, run: Run): Promise<{ call: ToolCall; verdict?: Verdict }> {
  let call = requested;
  let verdict: Verdict | undefined;
  for (const hook of matching(run, 'PreToolUse', call.name)) {
    const { objection, question, updatedInput, broken } = await execute(hook, run, aboutCall(call));
    if (broken?.cannotStart) run.stop('failed', `${broken.reason} The agent does not run without it.`);
    const refusal = broken?.reason ?? (objection === undefined ? undefined : `A PreToolUse hook says: ${objection}`);
    if (refusal !== undefined) return { call, verdict: { decision: 'deny', reason: refusal } };
    if (question !== undefined)
      verdict = { decision: 'ask', reason: `A PreToolUse hook says: ${question}`, everyTime: true };
    if (updatedInput) call = { ...call, input: updatedInput };
  }
  return { call, verdict };
}

async function afterCall(call: ToolCall, result: ToolResult, run: Run): Promise<ToolResult> {
  const objections = await collect(matching(run, 'PostToolUse', call.name), run, {
    ...aboutCall(call),
    tool_response: textOf(result),
  });
  if (objections === '') return result;
  return {
    ...result,
    content: [...result.content, { type: 'text', text: `\nA PostToolUse hook says: ${objections}` }],
  };
}

/** Runs hooks that guard nothing, and gives what they want the agent to hear. */
async function collect(hooks: readonly Hook[], run: Run, input: object): Promise<string> {
  const said: string[] = [];
  for (const hook of hooks) {
    const { objection, broken } = await execute(hook, run, input);
    if (broken) run.emit({ type: 'notice', severity: 'warning', message: broken.reason });
    if (objection !== undefined) said.push(objection);
  }
  return said.join('\n');
}

async function execute(hook: Hook, run: Run, input: object): Promise<Outcome> {
  return (await import('./execute.ts')).executeHook(hook, run, input);
}

function matching(run: Run, event: HookEvent, name?: string): Hook[] {
  return hooksOf(run.agent).filter(
    (hook) => hook.event === event && hook.trusted && (name === undefined || fits(hook.matcher, name)),
  );
}

function fits(matcher: string, name: string): boolean {
  if (!/^[\w\s|,-]+$/.test(matcher)) return new RegExp(matcher).test(name);
  const names = matcher.split(/[|,]/).map((each) => each.trim());
  return names.some((each) => each.toLowerCase() === name.toLowerCase() || SYNONYMS[each] === name);
}

function aboutCall({ id, name, input }: ToolCall): object {
  return { tool_name: name, tool_input: input, tool_use_id: id };
}

function stateOf(run: Run): State {
  const state = states.get(run) ?? { verdicts: new Map(), started: new Set(), continuations: 0 };
  states.set(run, state);
  return state;
}
