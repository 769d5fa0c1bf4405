import { phases, type Middleware, type ModelReply, type ModelRequest } from '@troupejs/core';
import { textOf, userMessage } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';
import { mayBeCall } from './written-calls.ts';

const MOST_REMINDERS = 2;

const REMINDERS = {
  empty: 'Your reply was empty. Go on with the task or, if it is done, give your answer.',
  written:
    'Your reply holds a tool call as text, so nothing ran. If you meant to call the tool, send it as a real tool call. Otherwise give your answer again.',
};

interface Progress {
  /** What is wrong with the latest reply, if anything. */
  slip?: keyof typeof REMINDERS;
  /** Since the last reply that was in order. */
  reminders: number;
  /** It has said something, or a call of its own has run. */
  hasActed: boolean;
}

const progressOf = perRun((): Progress => ({ reminders: 0, hasActed: false }));

/** Asks again when a reply is no answer: when it is empty, or is a call that was written as text. */
export const nonAnswers: Middleware = {
  name: 'non-answers',
  // Outside `repairs`, so that it sees a written call only when that could not be run.
  order: phases.admit,
  async model(request, run, next) {
    const reply = await next(request);
    if (request.purpose !== undefined) return reply;
    const progress = progressOf(run);
    progress.slip = slipIn(reply, request);
    if (progress.slip) return reply;
    progress.reminders = 0;
    progress.hasActed ||= textOf(reply).trim() !== '';
    return reply;
  },
  perform(call, run, next) {
    progressOf(run).hasActed ||= call.by === undefined;
    return next();
  },
  idle(run) {
    const progress = progressOf(run);
    const { slip, reminders, hasActed } = progress;
    if (!slip) return undefined;
    const last = run.conversation.messages.at(-1);
    // Prose that comes back after one reminder was meant as it is.
    const isMeant = slip === 'written' && reminders > 0 && last && /^\s*[^\s<[{`]/.test(textOf(last));
    if (isMeant) return undefined;
    if (progress.reminders++ < MOST_REMINDERS) return userMessage(REMINDERS[slip], { slips: slip });
    if (slip === 'empty' && hasActed) return undefined;
    const fault = slip === 'empty' ? 'sent only empty replies' : 'kept writing its tool calls as text';
    run.stop('failed', `${run.model.name} ${fault}. Check that it supports tools, or choose another model.`);
    return undefined;
  },
};

function slipIn(reply: ModelReply, { tools, textOnly }: ModelRequest): Progress['slip'] {
  if (reply.stop !== 'end' || textOnly || reply.content.some(({ type }) => type === 'tool-call')) return undefined;
  const text = textOf(reply);
  if (!text.trim()) return 'empty';
  return tools.length > 0 && mayBeCall(text, tools) ? 'written' : undefined;
}
