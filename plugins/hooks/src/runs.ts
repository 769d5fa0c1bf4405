import { phases, type Conversation, type Message, type Middleware, type Run } from '@troupejs/core';
import { earlierSessionSlot, tidyingSlot, type MessageCheck, type Occasion } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import { perConversation, perRun } from '@troupejs/kit/tools';
import { announce, contextIn, execute, objectionsIn, type Heard } from './fire.ts';
import { dueOn, hooksAt } from './select.ts';

const MOST_CONTINUATIONS = 8;

type StartSource = Extract<Occasion, { moment: 'session-start' }>['source'];

interface Session {
  /** Why the hooks of a session's start are due, until they have run. */
  start?: StartSource;
  /** Its set-ups say which hooks run when the conversation closes. */
  lastRun?: Run;
  /** How long the history was when a summary last began. One summary may take several requests. */
  summarisedAt?: number;
}

const sessionOf = perConversation((conversation: Conversation): Session => {
  const session: Session = { start: conversation.services.find(earlierSessionSlot) ? 'resume' : 'startup' };
  conversation.onClose(() => session.lastRun && endSession(session.lastRun));
  return session;
});

const sentBack = perRun(() => ({ times: 0 }));

export const aroundRuns: Middleware = {
  name: 'hooks-around-runs',
  order: phases.extend,
  async run(run, next) {
    if (run.parent) postContext(await announce({ moment: 'child-start' }, run), run);
    if (run.parent || run.request.compact) return next();

    sessionOf(run.conversation).lastRun = run;
    await startSession(run);
    const { refusal, more } = await checkMessage(textOf({ content: run.request.prompt }), run);
    if (refusal !== undefined) return run.receipt({ status: 'failed', reason: refusal });
    if (more) run.post(more);
    return next();
  },
  async model(request, run, next) {
    const session = sessionOf(run.conversation);
    const { length } = run.conversation.messages;
    if (request.purpose === 'summary' && session.summarisedAt !== length) {
      session.summarisedAt = length;
      const { compact, prompt } = run.request;
      const focus = compact ? textOf({ content: prompt }) : '';
      await announce({ moment: 'before-summary', trigger: compact ? 'manual' : 'auto', focus }, run);
    }
    const reply = await next(request);
    if (request.purpose === 'summary') session.start ??= 'compact';
    // Only while the run goes on in any case. Otherwise what they add waits for the next message.
    else if (!run.parent && reply.content.some(({ type }) => type === 'tool-call')) await startSession(run);
    return reply;
  },
  async idle(run) {
    const moment = run.parent ? 'child-stop' : 'stop';
    if (hooksAt(moment, run).length === 0) return undefined;
    const count = sentBack(run);
    const answer = textOf(run.conversation.messages.at(-1) ?? { content: '' });
    const hear = (): Promise<Heard[]> => announce({ moment, answer, repeats: count.times }, run);
    const objections = objectionsIn(await (run.services.find(tidyingSlot)?.(run, hear) ?? hear())).join('\n');
    run.signal.throwIfAborted();
    if (objections === '') return undefined;
    if (++count.times <= MOST_CONTINUATIONS) return userMessage(objections, { hooks: 'Stop' });
    run.stop('limit', `A hook sent the agent back ${MOST_CONTINUATIONS} times, and still objects. ${objections}`);
    return undefined;
  },
};

export const checkMessage: MessageCheck = async (prompt, run) => {
  const heard = await announce({ moment: 'prompt', prompt }, run);
  const [objection] = objectionsIn(heard);
  return objection === undefined ? { more: contextOf(heard) } : { refusal: `The message was not sent. ${objection}` };
};

async function startSession(run: Run): Promise<void> {
  const session = sessionOf(run.conversation);
  const source = session.start;
  session.start = undefined;
  if (source) postContext(await announce({ moment: 'session-start', source }, run), run);
}

/** No model can be asked any more, and the last run's readers are the only ones left to hear of a failure. */
async function endSession(run: Run): Promise<void> {
  for (const due of dueOn({ moment: 'session-end' }, run).filter(({ hook }) => hook.action.type === 'command')) {
    const { broken } = await execute(due, run);
    if (broken) run.emit({ type: 'notice', severity: 'warning', message: broken.reason });
  }
}

function postContext(heard: readonly Heard[], run: Run): void {
  const message = contextOf(heard);
  if (message) run.post(message);
}

function contextOf(heard: readonly Heard[]): Message | undefined {
  const text = contextIn(heard).join('\n\n');
  return text ? userMessage(text, { hooks: heard[0]?.hook.event }) : undefined;
}
