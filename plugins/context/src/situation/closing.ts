import { phases, type Middleware, type Run } from '@troupejs/core';
import { allowanceSlot, type Remainder } from '@troupejs/kit/contracts';
import { plural, userMessage } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';

declare module '@troupejs/core' {
  interface AgentDefinition {
    /** Its own limit, once `maxTurns` has been raised by the turn for summing up. */
    readonly workingTurns?: number;
  }
}

const SUM_UP =
  'You have reached your limit of turns, and tools are off. Say what you did, what you found and what remains.';

const taken = perRun(() => ({ turns: 0 }));

export function ownTurnsOf(run: Run): Remainder {
  const { workingTurns, maxTurns = Infinity } = run.agent;
  const of = workingTurns ?? maxTurns;
  return { left: of - taken(run).turns, of };
}

/** Makes room for the closing request, unless the agent's format has it sum up within its limit. */
export const closingTurn: Middleware = {
  name: 'closing-turn',
  order: phases.place,
  run({ agent }, next) {
    const { maxTurns, summarizeAtLimit, workingTurns } = agent;
    if (maxTurns === undefined || summarizeAtLimit || workingTurns !== undefined) return next();
    return next({ agent: { ...agent, asTop: undefined, maxTurns: maxTurns + 1, workingTurns: maxTurns } });
  },
};

/** A run that is out of turns makes one more request, with tools off, to say what was done and what remains. */
export const closing: Middleware = {
  name: 'closing',
  order: phases.extend,
  async model(request, run, next) {
    if (request.purpose !== undefined) return next(request);
    const { turns, usd } = run.services.find(allowanceSlot)?.(run) ?? {};
    const own = ownTurnsOf(run);
    const isTreeOut = turns !== undefined && turns.left <= 0;
    const stop = (reason: string): void => run.stop('limit', reason);
    taken(run).turns++;
    if (isTreeOut && run.parent) {
      // Only this one stops, so that the agent at the top can sum up for all.
      stop(`The limit of ${plural(turns.of, 'turn')} ran out.`);
      run.signal.throwIfAborted();
    }
    const isPenniless = usd !== undefined && usd.left <= 0;
    if ((!isTreeOut && own.left > 0) || isPenniless) return next(request);

    const order = userMessage(SUM_UP, { limit: true });
    run.append(order);
    try {
      return await next({ ...request, messages: [...request.messages, order], textOnly: true, isClosing: true });
    } finally {
      // A stop by the tree's budget has come first, and stands.
      stop(`${run.agent.name} reached its limit of ${own.of} turns.`);
    }
  },
};
