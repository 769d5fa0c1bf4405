import type { Receipt, Run, RunChange } from '@troupejs/core';
import { renderParts } from '@troupejs/kit/commands';
import type { Invocation, StandardTools } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';

const handedOver = perRun((): { task?: StandardTools['delegate'] } => ({}));

/** Goes on with the command's own prompt in place of the typed one. */
export async function expand(
  invocation: Invocation,
  run: Run,
  next: (change?: RunChange) => Promise<Receipt>,
): Promise<Receipt> {
  const rendered = await renderParts(invocation.parts, run, 'user').catch((error: unknown) => {
    if (!run.signal.aborted) throw error;
  });
  if (!rendered) return run.receipt({ status: 'interrupted' });
  if ('denial' in rendered) {
    const { by, reason } = rendered.denial;
    const status = by === 'unattended' ? 'denied' : 'failed';
    return run.receipt({ status, reason: `The command was not sent, because its inline shell was refused. ${reason}` });
  }
  const { prompt: typed } = run.request;
  const content = [...rendered.content, ...(typeof typed === 'string' ? [] : typed.slice(1))];
  if (!invocation.isDelegated) return next({ request: { prompt: content } });
  const { agent, model, effort } = invocation;
  const given = Object.entries({ agent, model, effort }).filter(([, value]) => value !== undefined);
  handedOver(run).task = { prompt: textOf({ content }), ...Object.fromEntries(given) };
  return next();
}

export async function delegate(run: Run): Promise<void> {
  const report = await run.invoke('delegate', handedOver(run).task, { by: 'user' });
  const lead = 'A subagent has carried out that command. Tell the user what came of it, and do not do it again.';
  run.post(userMessage(`${lead}\n\n${textOf(report)}`, { commands: true }));
}
