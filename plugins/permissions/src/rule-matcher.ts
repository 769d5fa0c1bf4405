import type { RuleMatcher } from '@troupejs/kit/contracts';
import { actionsOf } from './actions.ts';
import { decidingRule } from './rules.ts';

export const ruleMatcher: RuleMatcher = {
  async refuses(layer, call, run) {
    const actions = await actionsOf(call, run);
    return actions.some((action) => decidingRule([layer], action, { call, run })?.decision === 'deny');
  },
};
