import { phases, TroupeError, type Middleware, type Run } from '@troupejs/core';
import { earlierSessionSlot, limitsOf, type Allowance } from '@troupejs/kit/contracts';
import { formatCost, plural } from '@troupejs/kit/text';
import { perConversation, perRun } from '@troupejs/kit/tools';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

const spent = perConversation(({ services }) => ({ usd: services.find(earlierSessionSlot)?.costUsd ?? 0 }));
const taken = perRun(() => ({ turns: 0, since: Date.now() }));

export function allowanceOf(run: Run): Allowance {
  const { maxTurns, maxCostUsd, timeoutSeconds } = limitsOf(run);
  const { turns, since } = taken(run.root);
  return {
    turns: { left: maxTurns - turns, of: maxTurns },
    usd: { left: maxCostUsd - spent(run.root.conversation).usd, of: maxCostUsd },
    seconds: { left: timeoutSeconds - (Date.now() - since) / 1000, of: timeoutSeconds },
  };
}

/** Caps the turns, time and cost of a whole tree. Money is counted over the conversation, the others for each message. */
export const budget: Middleware = {
  name: 'budget',
  order: phases.limit,
  honours: ['budget'],
  async run(run, next) {
    const { timeoutSeconds, maxCostUsd } = limitsOf(run);
    const { provider, id, name } = run.model;
    if (maxCostUsd < Infinity && !provider.describe?.(id).priced) {
      const message = `A cost limit cannot be kept, because the price of ${name} is unknown. Set "price" under providers.${provider.name}.models in the configuration, or use --max-turns.`;
      throw new TroupeError('unknown-price', message);
    }
    taken(run).since = Date.now();
    const { timeoutSeconds: own = Infinity } = run.agent;
    const seconds = Math.min(own, run.parent ? Infinity : timeoutSeconds);
    if (seconds === Infinity) return next();
    const where = seconds === own ? `in the file of ${run.agent.name}` : 'with --timeout';
    const expire = (): void => run.stop('limit', `The time limit of ${seconds} s ran out. Raise it ${where}.`);
    const timer = setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    return next().finally(() => clearTimeout(timer));
  },
  async model(request, run, next) {
    const { root } = run;
    const { maxTurns, maxCostUsd } = limitsOf(run);
    const account = spent(root.conversation);
    if (request.purpose === undefined) taken(root).turns++;
    const runOut = (): void =>
      root.stop('limit', `The limit of ${plural(maxTurns, 'turn')} ran out. Raise it with --max-turns.`);
    const isOver = taken(root).turns > maxTurns;
    const isLastWord = isOver && request.isClosing === true && run === root;
    if (isOver && !isLastWord) runOut();
    if (account.usd >= maxCostUsd) {
      root.stop('limit', `The cost limit of ${formatCost(maxCostUsd)} ran out. Raise it with --max-cost.`);
    }
    const reply = await next(request).finally(() => isLastWord && runOut());
    account.usd += reply.costUsd ?? 0;
    if (reply.costUsd === null && maxCostUsd < Infinity) {
      root.stop('limit', `The cost limit cannot be kept, because ${request.model.name} gave no cost for its reply.`);
    }
    return reply;
  },
};
