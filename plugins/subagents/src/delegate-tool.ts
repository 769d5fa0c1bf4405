import type { AgentDefinition, Tool } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { briefing } from './briefing.ts';
import { chooseChild } from './choose.ts';
import { teamOf } from './team.ts';

type Input = StandardTools['delegate'];

const DESCRIPTION = `Hands a task to a subagent, which returns one report. It sees nothing of this conversation, so give it the goal, the facts and what to report. Calls in one turn run in parallel. Use it for work that suits a listed agent or would flood your context, not for one quick look-up.`;

/** The definition that the gates saw, which is therefore the one that runs. */
const judged = new WeakMap<Input, AgentDefinition>();

export const delegateTool: Tool<Input> = {
  name: 'delegate',
  description: DESCRIPTION,
  parameters: {
    type: 'object',
    properties: {
      prompt: { type: 'string', minLength: 1 },
      agent: { type: 'string' },
      name: { type: 'string', description: 'Continues the subagent of this name, or names a new one.' },
      model: { type: 'string' },
      effort: { type: 'string' },
      background: { type: 'boolean', description: 'Go on meanwhile. Its report arrives in a later turn.' },
    },
    required: ['prompt'],
  },
  // Whatever the child does is judged as the child's own call.
  can: [],
  briefing,
  async touches(input, run) {
    const agent = await chooseChild(run, input, teamOf(run).find(input.name));
    judged.set(input, agent);
    return [{ type: 'delegate', agent: agent.id }];
  },
  run: (input, { run }) => teamOf(run).assign(run, judged.get(input) as AgentDefinition, input),
};
