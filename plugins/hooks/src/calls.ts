import { messageOf, phases, strictest } from '@troupejs/core';
import type { CheckedCall, Middleware, Ruling, Run, ToolResult, Verdict, Vetting } from '@troupejs/core';
import { userSlot, type Hook, type HookMoment, type Occasion, type SpokenCall } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { isGuard } from '@troupejs/kit/powers';
import { userMessage } from '@troupejs/kit/text';
import { announce, contextIn, fire, fireAll, leaveRunning, objectionsIn, said, type Heard } from './fire.ts';
import { dueFor, hooksAt, isSame, type Due } from './select.ts';
import { translate } from './speak.ts';

export const aroundCalls: Middleware = {
  name: 'hooks',
  order: phases.extend,
  honours: ['hooks'],
  vet: (call, run) => (hooksAt('before-call', run).length > 0 ? guard(call, run) : undefined),
  async approve(call, doubt, run, next) {
    const due = await dueAt('approval', call, run, (spoken) => ({ moment: 'approval', call: spoken }));
    const ruling = rulingOf(await fireAll(due, run));
    if (ruling) return ruling;
    if (run.services.find(userSlot)) {
      leaveRunning(run, announce({ moment: 'notification', message: `${run.agent.name}: ${doubt.reason}` }, run));
    }
    return next();
  },
  async perform(call, run, next) {
    const result = await next();
    const moment = result.isError ? 'call-failed' : 'after-call';
    if (hooksAt(moment, run).length === 0) return result;
    const due = await dueAt(moment, call, run, (spoken) => ({ moment, call: spoken, result }));
    // A stop while they run must not turn a call that has happened into one that failed.
    const heard = await fireAll(due, run).catch((error: unknown) => (run.signal.aborted ? [] : Promise.reject(error)));
    return withRemarks(result, heard);
  },
};

/** Each guard sees the call as the ones before it have left it. */
async function guard(original: CheckedCall, run: Run): Promise<Vetting> {
  let call = original;
  let verdict: Verdict | undefined;
  const fired: Hook[] = [];
  for (const hook of hooksAt('before-call', run).toSorted((a, b) => Number(b.trusted) - Number(a.trusted))) {
    if (fired.some((other) => isSame(other, hook))) continue;
    const due = await dueFor(hook, call, run, (spoken) => ({ moment: 'before-call', call: spoken }));
    if (due.length > 0) fired.push(hook);
    const vettings: Vetting[] = [];
    for (const each of due) vettings.push(hook.trusted ? await consult(each, run) : { verdict: standIn(hook, run) });

    const input = vettings.find((each) => each.input !== undefined)?.input;
    if (input !== undefined) {
      call = { ...call, input, given: undefined, effects: (await call.tool.touches?.(input, run)) ?? call.effects };
      if (verdict?.decision === 'allow') verdict = undefined;
    }
    verdict = strictest([verdict, verdictOnWhole(vettings, due)]);
    if (verdict?.decision === 'deny') break;
  }
  return { input: call === original ? undefined : call.input, verdict };
}

async function consult(due: Due, run: Run): Promise<Vetting> {
  const { hook, dialect, occasion } = due;
  const outcome = await fire(due, run);
  const { broken, decision, input } = outcome;
  const refuse = (reason: string): Vetting => ({ verdict: { decision: 'deny', reason } });
  if (broken?.cannotStart && run.agent.hooks?.includes(hook)) {
    run.stop('failed', `${broken.reason} The agent does not run without it.`);
  }
  if (broken) return refuse(broken.reason);
  for (const text of contextIn([{ ...due, ...outcome }])) run.post(userMessage(text, { hooks: hook.event }));
  const reason = said({ hook, ...outcome });
  if (decision === 'deny' && hook.action.type === 'prompt') run.stop('limit', reason);
  if (decision === 'deny') return refuse(reason);

  const verdict: Verdict | undefined =
    decision === 'ask' ? { decision, reason, everyTime: true } : decision && { decision };
  try {
    return { verdict, input: input && 'call' in occasion ? translate(occasion.call, input, dialect, run) : undefined };
  } catch (error) {
    return refuse(`A ${hook.event} hook cannot be followed: ${messageOf(error)}`);
  }
}

/** Where a person is there, they take the place of a guard that waits for trust. Elsewhere the receipt names it. */
function standIn(hook: Hook, run: Run): Verdict | undefined {
  if (!isGuard(hook) || !run.services.find(userSlot)) return undefined;
  const file = displayPath(hook.origin.path ?? '', run.services.environment);
  const reason = `A ${hook.event} hook in ${file} would check this call, and is waiting for your trust.`;
  return { decision: 'ask', reason, everyTime: true };
}

/** An approval counts only if it is for the whole call, and not for some of the parts that it was told as. */
function verdictOnWhole(vettings: readonly Vetting[], due: readonly Due[]): Verdict | undefined {
  const verdict = strictest(vettings.map((each) => each.verdict));
  return verdict?.decision !== 'allow' || isWhole(due) ? verdict : undefined;
}

function isWhole(due: readonly Due[]): boolean {
  return due.every(({ occasion }) => 'call' in occasion && occasion.call.isWhole);
}

function rulingOf(heard: readonly Heard[]): Ruling | undefined {
  const [objection] = objectionsIn(heard);
  if (objection !== undefined) return { decision: 'deny', reason: objection };
  // An approval that comes with other arguments is not for the call that would run.
  const approvals = heard.filter(({ decision, input }) => decision === 'allow' && input === undefined);
  return approvals.length > 0 && isWhole(approvals) ? { decision: 'allow' } : undefined;
}

async function dueAt(
  moment: HookMoment,
  call: CheckedCall,
  run: Run,
  occasionOf: (spoken: SpokenCall) => Occasion,
): Promise<Due[]> {
  const due: Due[] = [];
  for (const hook of hooksAt(moment, run).filter(({ trusted }) => trusted)) {
    if (!due.some((other) => isSame(other.hook, hook))) due.push(...(await dueFor(hook, call, run, occasionOf)));
  }
  return due;
}

function withRemarks(result: ToolResult, heard: readonly Heard[]): ToolResult {
  const remarks = [...objectionsIn(heard), ...contextIn(heard)];
  const isHidden = heard.some(({ decision, dialect }) => decision === 'deny' && dialect.hidesResults);
  const added = remarks.map((text) => ({ type: 'text', text: `\n${text}` }) as const);
  return { ...result, content: [...(isHidden ? [] : result.content), ...added] };
}
