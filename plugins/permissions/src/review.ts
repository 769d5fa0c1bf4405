import { messageOf, type CheckedCall, type Run, type Verdict } from '@troupejs/core';
import { userSlot } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import { REVIEW_PROMPT } from './review-prompt.ts';
import { wishesOf } from './wishes.ts';

const LONGEST_CALL = 20_000;

/** Has a small model judge a call. It sees the user's own words and the call, but no file or page that the agent read. */
export async function review(call: CheckedCall, run: Run, question: string): Promise<Verdict> {
  const subject = JSON.stringify({
    workspace: run.cwd,
    tool: call.tool.name,
    input: call.input,
    touches: call.effects,
  });
  if (subject.length > LONGEST_CALL) return { decision: 'ask', reason: `${question} It is too long to review.` };
  const request = JSON.stringify(wishesOf(run));
  try {
    const messages = [userMessage(`The user's messages: ${request}\n\nThe call: ${subject}`)];
    const reply = await run.ask({
      purpose: 'review',
      model: run.findModel('small'),
      system: REVIEW_PROMPT,
      messages,
      effort: 'low',
    });
    const answer = textOf(reply).trim();
    if (/^\W*ALLOW\W*$/.test(answer)) return { decision: 'allow' };
    const [, objection] = /^\W*DENY\W*(.*)/s.exec(answer) ?? [];
    if (objection === undefined)
      return { decision: 'ask', reason: `${question} The automatic review gave no verdict.` };
    const reason = `The automatic review objected: ${objection}`;
    // Whoever is there has the last word.
    return run.services.find(userSlot)
      ? { decision: 'ask', reason: `${question}\n${reason}` }
      : { decision: 'deny', reason };
  } catch (error) {
    return { decision: 'ask', reason: `${question} It could not be reviewed: ${messageOf(error)}` };
  }
}
