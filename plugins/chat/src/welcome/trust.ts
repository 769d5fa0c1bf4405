import type { Runtime } from '@troupejs/core';
import { describeTrustRequest, surveyTrust, trustSlot } from '@troupejs/kit/contracts';
import type { Dialogs } from '../prompts/dialogs.ts';
import { wrap } from '../terminal/layout.ts';

/** What is `approved` takes effect only in a new runtime. */
export async function askForTrust(runtime: Runtime, dialogs: Dialogs): Promise<'approved' | 'go-on' | 'leave'> {
  const held = await surveyTrust(runtime);
  if (held.length === 0) return 'go-on';
  const { theme } = dialogs;
  const wishes = held.map((request) => theme.exact(describeTrustRequest(request, runtime.environment)));
  const question = {
    title: theme.bold(`${theme.exact(runtime.environment.projectRoot)} wants to:`),
    body: (width: number) => ['', ...wishes.flatMap((wish) => wrap('- ', wish, width))],
    accent: theme.yellow,
  };
  // The harmless answer is first, because an Enter typed ahead lands here.
  const choices = [
    { value: 'go-on', label: 'Go on without these' },
    { value: 'approved', label: 'Trust these', hint: 'you are asked again when one changes' },
  ] as const;
  const answer = await dialogs.choose(question, choices, { cancel: 'leaves' });
  if (answer === 'approved') await runtime.get(trustSlot).approve(held);
  return answer ?? 'leave';
}
