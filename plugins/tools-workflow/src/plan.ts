import type { Tool } from '@troupejs/core';
import { emitCustom, type StandardTools } from '@troupejs/kit/contracts';
import { objectSchema } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

export const plan: Tool<StandardTools['plan']> = {
  name: 'plan',
  description: descriptions.plan,
  parameters: objectSchema({ plan: { type: 'string', minLength: 1 } }),
  can: [],
  run(input, { run }) {
    emitCustom(run, 'plan', { plan: input.plan });
    return 'The plan is recorded. That is no approval: carry it out only as far as you were asked to.';
  },
};
