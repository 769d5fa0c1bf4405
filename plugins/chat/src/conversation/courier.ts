import { messageOf, phases, type Message, type Middleware, type ModelRequest, type Run } from '@troupejs/core';
import { messageCheckSlot } from '@troupejs/kit/contracts';
import { userMessage } from '@troupejs/kit/text';
import { readAttachments, runOwnCommand } from '../input/attacher.ts';
import { contentOf, type Outbox, type Outgoing } from './outbox.ts';
import type { Turn } from './turn.ts';

const PLAN_FIRST =
  'The user wants a plan first, and nothing can be changed until they approve it. Look into whatever you need, then answer with a plan that they can judge: the steps, the files and how you will check the result.';
const WITHDRAWN = 'The user took the message above back. Do not act on it.';

/** Carries what the user adds to a conversation's top-level runs: attachments, commands and messages in mid-run. */
export class Courier {
  turn: Turn | undefined;
  /** As it reached the model. */
  lastRequest: ModelRequest | undefined;
  private delivery: Promise<unknown> = Promise.resolve();

  constructor(readonly outbox: Outbox) {}

  get layers(): Middleware[] {
    const observer: Middleware = {
      name: 'chat-context',
      order: phases.send,
      model: (request, run, next) => {
        if (this.turnOf(run) && request.purpose === undefined) this.lastRequest = request;
        return next(request);
      },
    };
    return [this.carrier, observer];
  }

  /** Until this moment a message can still be taken back. One that the run no longer takes waits for the next. */
  deliver(turn: Turn, run: Run): Promise<unknown> {
    const { steering } = this.outbox;
    const deliverAll = async (): Promise<void> => {
      for (let next; !run.signal.aborted && (next = steering.shift());) {
        const messages = await this.messagesOf(next, turn, run);
        const isLate = run.signal.aborted || !messages.every((message) => run.post(message));
        // A command has run by now, and must not run again.
        if (isLate && next.shell === undefined) steering.unshift(next);
        if (isLate) return;
      }
    };
    return (this.delivery = this.delivery.then(deliverAll));
  }

  private readonly carrier: Middleware = {
    name: 'chat-input',
    order: phases.prepare,
    run: async (run, next) => {
      const { shell } = this.turnOf(run)?.message ?? {};
      if (shell === undefined) return next();
      run.append(await runOwnCommand(shell, run));
      return run.receipt({ status: 'done' });
    },
    // The one hook that may wait between a run's prompt and its first request.
    system: async (prompt, run) => {
      const turn = this.turnOf(run);
      for (const message of await readAttachments(turn?.message.attachments ?? [], run)) run.post(message);
      if (turn?.isPlanning) run.post(userMessage(PLAN_FIRST, { plan: true }));
      return prompt;
    },
    model: async (request, run, next) => {
      const turn = request.purpose === undefined ? this.turnOf(run) : undefined;
      if (!turn) return next(request);
      turn.isIdle = false;
      const reply = await next(request);
      turn.isIdle = !reply.content.some(({ type }) => type === 'tool-call');
      if (turn.isIdle) await this.deliver(turn, run);
      return reply;
    },
    tool: async (call, run, next) => {
      const result = await next(call);
      const turn = this.turnOf(run);
      if (turn?.openCalls.delete(call.id) && turn.openCalls.size === 0) await this.deliver(turn, run);
      return result;
    },
    finish: (run) => {
      const turn = this.turnOf(run);
      if (turn?.isWithdrawn && turn.isInHistory) run.append(userMessage(WITHDRAWN, { withdrawn: true }));
    },
  };

  private turnOf(run: Run): Turn | undefined {
    return run.parent ? undefined : this.turn;
  }

  private async messagesOf(outgoing: Outgoing, turn: Turn, run: Run): Promise<Message[]> {
    if (outgoing.shell !== undefined) return [await runOwnCommand(outgoing.shell, run)];
    const { refusal, more } = await checkMessage(outgoing.text, run);
    if (refusal !== undefined) {
      run.emit({ type: 'notice', severity: 'warning', message: refusal });
      return [];
    }
    const message: Message = { role: 'user', content: contentOf(outgoing) };
    turn.posted.set(message, outgoing.text);
    return [message, ...more, ...(await readAttachments(outgoing.attachments ?? [], run))];
  }
}

/** A check that fails refuses, since it may be what keeps a secret from the model. */
export async function checkMessage(text: string, run: Run): Promise<{ refusal?: string; more: Message[] }> {
  const checks = run.services.all(messageCheckSlot).map((check) => check(text, run));
  const results = await Promise.all(checks).catch((error: unknown) => [
    { refusal: `The message was not sent. ${messageOf(error)}`, more: undefined },
  ]);
  return { refusal: results.find(({ refusal }) => refusal)?.refusal, more: results.flatMap(({ more }) => more ?? []) };
}
