import type { Runtime } from '@troupejs/core';
import { describeTrustRequest, surveyTrust, trustSlot } from '@troupejs/kit/contracts';
import { NO, YES, type Dialogs } from '../prompts/dialogs.ts';
import { wrap } from '../terminal/layout.ts';
import { Declined } from './declined.ts';

/** Approved configuration and plugins take effect only in a new runtime. */
export async function askForTrust(
  runtime: Runtime,
  dialogs: Dialogs,
  { isStart }: { readonly isStart: boolean },
): Promise<'approved' | 'declined' | 'cancelled' | 'nothing'> {
  const all = await surveyTrust(runtime, { foresee: !isStart });
  if (all.length === 0) return 'nothing';
  const declined = new Declined(runtime.environment);
  const held = isStart ? all.filter((request) => !declined.has(request)) : all;
  if (held.length === 0) return 'declined';
  const { theme } = dialogs;
  const wishes = held.map((request) => theme.exact(describeTrustRequest(request, runtime.environment)));
  const question = {
    title: theme.bold(`${theme.exact(runtime.environment.projectRoot)} wants to:`),
    body: (width: number) => ['', ...wishes.flatMap((wish) => wrap('- ', wish, width))],
    accent: theme.yellow,
  };
  // The harmless answer is first, because an Enter typed ahead lands here.
  const choices = [
    { value: 'declined', label: 'Go on without these', words: NO },
    { value: 'approved', label: 'Trust these', hint: 'you are asked again when one changes', words: YES },
    { value: 'never', label: 'Do not ask again', hint: 'go on without; /trust still shows them' },
    ...(held.length > 1
      ? [{ value: 'some', label: 'Choose for each…', hint: 'you are not asked again about the rest' } as const]
      : []),
  ] as const;
  for (;;) {
    const answer = await dialogs.choose(question, choices, { isGuarded: true, cancel: isStart ? 'leaves' : undefined });
    if (answer === undefined || answer === 'declined') return answer ?? 'cancelled';
    const items = wishes.map((label, index) => ({ value: String(index), label }));
    const ticked = answer === 'some' ? await dialogs.chooseMany('Trust which?', items, []) : [];
    if (!ticked) continue;
    const trusted = held.filter((_, index) => answer === 'approved' || ticked.includes(String(index)));
    if (trusted.length < held.length) await declined.add(held.filter((request) => !trusted.includes(request)));
    if (trusted.length === 0) return 'declined';
    await runtime.get(trustSlot).approve(trusted);
    return 'approved';
  }
}
