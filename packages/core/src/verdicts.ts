import { slots, type CheckedCall, type Gate, type Run, type Verdict } from './contract/index.ts';
import { messageOf } from './errors.ts';
import { unlessAborted } from './waiting.ts';

const GATE_TIMEOUT_MS = 15 * 60_000;
const NOBODY_ALLOWS: Verdict = { decision: 'ask', reason: 'No gate allows this call.' };

/** Deny, then ask every time, then ask, then allow. Of equals, the first. `undefined` when all abstain. */
export function strictest<V extends Verdict>(verdicts: readonly (V | undefined)[]): V | undefined {
  return (
    verdicts.find((verdict) => verdict?.decision === 'deny') ??
    verdicts.find((verdict) => verdict?.decision === 'ask' && verdict.everyTime) ??
    verdicts.find((verdict) => verdict?.decision === 'ask') ??
    verdicts.find((verdict) => verdict?.decision === 'allow')
  );
}

export async function askGates(call: CheckedCall, run: Run): Promise<Verdict> {
  const verdicts = await Promise.all(run.services.all(slots.gate).map((gate) => consult(gate, call, run)));
  return strictest([...verdicts, call.vetted]) ?? NOBODY_ALLOWS;
}

async function consult(gate: Gate, call: CheckedCall, run: Run): Promise<Verdict | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, GATE_TIMEOUT_MS, 'it timed out');
  });
  try {
    return await unlessAborted(run.signal, Promise.race([gate.check(call, run), late]));
  } catch (error) {
    run.signal.throwIfAborted();
    return { decision: 'deny', reason: `The gate "${gate.name}" failed: ${messageOf(error)}` };
  } finally {
    clearTimeout(timer);
  }
}
