import { createHash } from 'node:crypto';
import { phases, type Effect, type Middleware } from '@troupejs/core';
import type {} from '@troupejs/kit/contracts';
import { describeCall } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';

const WARN_AT = 4;
const STOP_AT = 8;
const WARNING = `You have made this call ${WARN_AT} times, with the same result and nothing new in between. Do something else, or say what stops you. More repeats will end the run.`;

interface History {
  turn: number;
  /** Digests of every call with its result. */
  readonly seen: Set<string>;
  /** The turns in which each has come since the last one that was new. */
  readonly repeats: Map<string, Set<number>>;
  /** The ids of the calls that only pass time. */
  readonly waits: Set<string>;
}

const historyOf = perRun((): History => ({ turn: 0, seen: new Set(), repeats: new Map(), waits: new Set() }));

/** Ends a run that makes the same calls with the same results, in a row or in a cycle. */
export const repetition: Middleware = {
  name: 'repetition',
  order: phases.prepare,
  event(event, run) {
    const history = historyOf(run);
    if (event.type === 'message' && event.message.role === 'assistant') history.turn++;
    if (event.type === 'message' && event.message.role === 'user' && !event.message.meta) history.repeats.clear();
    if (event.type === 'tool-start' && event.effects.some(sleeps)) history.waits.add(event.call.id);
  },
  async tool(call, run, next) {
    const result = await next(call);
    const { turn, seen, repeats, waits } = historyOf(run);
    if (waits.delete(call.id) || result.isWaiting) {
      // Looking again after a wait is no repeat either.
      repeats.clear();
      return result;
    }
    const digest = createHash('sha256')
      .update(JSON.stringify([call.name, call.input, result.content]))
      .digest('base64');
    if (!seen.has(digest)) repeats.clear();
    seen.add(digest);
    const turns = repeats.get(digest) ?? new Set();
    if (turns.has(turn)) return result;
    repeats.set(digest, turns.add(turn));

    const finding = `${run.agent.name} has called ${describeCall(call)} ${turns.size} times with the same result.`;
    if (turns.size >= STOP_AT) run.stop('limit', `${finding} Reword the task, or choose a stronger model.`);
    if (turns.size !== WARN_AT) return result;
    run.emit({ type: 'notice', severity: 'warning', message: finding });
    return { ...result, content: [...result.content, { type: 'text', text: WARNING }] };
  },
};

function sleeps(effect: Effect): boolean {
  return effect.type === 'execute' && /(^|[\s;&|(])sleep\s+\d/.test(effect.command);
}
