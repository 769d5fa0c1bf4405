import type { Runtime } from '@troupejs/core';
import { describeTrustRequest, surveyTrust, trustSlot } from '@troupejs/kit/contracts';
import type { Dialogs } from '../prompts/dialogs.ts';
import { wrap } from '../terminal/layout.ts';

/** Approved configuration and plugins take effect only in a new runtime. */
export async function askForTrust(
  runtime: Runtime,
  dialogs: Dialogs,
  { isStart }: { readonly isStart: boolean },
): Promise<'approved' | 'declined' | 'cancelled' | 'nothing'> {
  const held = await surveyTrust(runtime, { foresee: !isStart });
  if (held.length === 0) return 'nothing';
  const { theme } = dialogs;
  const wishes = held.map((request) => theme.exact(describeTrustRequest(request, runtime.environment)));
  const question = {
    title: theme.bold(`${theme.exact(runtime.environment.projectRoot)} wants to:`),
    body: (width: number) => ['', ...wishes.flatMap((wish) => wrap('- ', wish, width))],
    accent: theme.yellow,
  };
  // The harmless answer is first, because an Enter typed ahead lands here.
  const choices = [
    { value: 'declined', label: 'Go on without these' },
    { value: 'approved', label: 'Trust these', hint: 'you are asked again when one changes' },
  ] as const;
  const answer = await dialogs.choose(question, choices, isStart ? { cancel: 'leaves' } : {});
  if (answer === 'approved') await runtime.get(trustSlot).approve(held);
  return answer ?? 'cancelled';
}
