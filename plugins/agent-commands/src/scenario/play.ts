import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { API_VERSION, slots, TroupeError } from '@troupejs/core';
import type { Effect, Gate, Model, Plugin, Provision, Receipt, RunEvent, Runtime, ToolCall } from '@troupejs/core';
import { environmentWithoutSecrets, isTrusted, runtimeFactorySlot, type CommandContext } from '@troupejs/kit/contracts';
import { isInside } from '@troupejs/kit/files';
import type { Scratch } from '../scratch.ts';
import type { Scenario } from './scenario.ts';

/** What happened in a scenario's whole tree, in order. */
export interface Outcome {
  readonly receipt: Receipt;
  readonly calls: readonly { readonly agent: string; readonly call: ToolCall; readonly refusal?: string }[];
  readonly delegated: readonly string[];
}

const LIMITS = { maxTurns: 200, timeoutSeconds: 600 };
const NEEDS_TRUST = 'This scenario runs commands or reaches outside its copy of the project. To let it, add --trust.';

export async function play(
  scenario: Scenario,
  path: string,
  scratch: Scratch,
  context: CommandContext,
): Promise<Outcome> {
  const { runtime, flags, signal } = context;
  if (!flags.live && !scenario.replies)
    throw new TroupeError('bad-scenario', 'It has no replies. Add them, or use --live.');
  const isFree = isTrusted(runtime, { path, summary: 'let this scenario run commands' });
  const stage = await openStage(scratch, context, isFree ? [] : [confinedTo(scratch.project)]);
  const calls: Outcome['calls'][number][] = [];
  const delegated: string[] = [];
  const requested = new Map<string, number>();
  const onEvent = (event: RunEvent, { agent }: { agent: { id: string } }): void => {
    if (event.type === 'run-start' && event.parent) delegated.push(event.agent);
    if (event.type === 'message' && event.message.role === 'assistant') {
      for (const call of event.message.content.filter((part) => part.type === 'tool-call')) {
        requested.set(event.run + call.id, calls.push({ agent: agent.id, call }) - 1);
      }
    }
    const index = event.type === 'tool-end' ? requested.get(event.run + event.call.id) : undefined;
    if (event.type === 'tool-end' && index !== undefined)
      calls[index] = { agent: agent.id, call: event.call, refusal: event.denial?.reason };
  };
  try {
    const conversation = stage.open({
      provide: flags.live ? [] : [playing(scenario.replies, stage, join(scratch.root, 'replies'))],
    });
    const { agent, permissions } = scenario;
    const limits = { ...LIMITS, ...stage.environment.settings.limits };
    const request = { agent, permissions, limits, model: flags.model as string | undefined, signal, onEvent };
    const receipts: Receipt[] = [];
    for (const prompt of scenario.prompt) receipts.push(await conversation.send({ ...request, prompt }));
    const last = receipts.find(({ status }) => status === 'failed') ?? receipts.at(-1);
    if (!last) throw new TroupeError('bad-scenario', 'Its prompt is an empty list. Give one.');
    const receipt = { ...last, children: receipts.flatMap(({ children }) => children) };
    if (calls.some(({ refusal }) => refusal?.startsWith(NEEDS_TRUST)))
      throw new TroupeError('needs-trust', NEEDS_TRUST);
    return { receipt, calls, delegated };
  } finally {
    await stage.close();
  }
}

/** Scripted, it has an empty home and no keys, so that it gives the same result on every machine. */
function openStage(
  { project, home }: Scratch,
  { runtime, flags }: CommandContext,
  plugins: readonly Plugin[],
): Promise<Runtime> {
  const bare = {
    ...environmentWithoutSecrets(runtime),
    HOME: home,
    XDG_CONFIG_HOME: undefined,
    XDG_STATE_HOME: undefined,
  };
  const env = flags.live ? runtime.environment.env : bare;
  return runtime.get(runtimeFactorySlot)({ projectRoot: project, env, plugins, trust: 'same' });
}

/** Whatever model an agent names, the script answers. */
function playing(replies: unknown, runtime: Runtime, id: string): Provision {
  const provider = runtime.all(slots.provider).find(({ name }) => name === 'script');
  if (!provider) throw new TroupeError('usage', 'Scripted replies need the plugin provider-script. Switch it on.');
  writeFileSync(id, JSON.stringify(replies));
  const model: Model = { provider, id, name: 'script/scenario' };
  return (host) => host.add(slots.modelChooser, () => ({ forAgent: () => model, find: () => model }));
}

/** A scenario chooses its own permission mode and is a file of the repository, so by itself it may touch only its copy. */
function confinedTo(copy: string): Plugin {
  const staysInside = (effect: Effect): boolean =>
    effect.type === 'delegate' ||
    ((effect.type === 'read' || effect.type === 'write') && isInside(copy, effect.realPath ?? effect.path));
  const gate: Gate = {
    name: 'scenario',
    check: ({ effects }) => (effects.every(staysInside) ? undefined : { decision: 'ask', reason: NEEDS_TRUST }),
  };
  return { name: 'scenario', apiVersion: API_VERSION, setup: (host) => host.add(slots.gate, () => gate) };
}
