import { phases, type AgentDefinition, type Middleware, type Run, type Services } from '@troupejs/core';
import { earlierSessionSlot, type PromptSection } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { perConversation } from '@troupejs/kit/tools';
import { BASE_PROMPT, SUBAGENT_NOTE } from './base-prompt.ts';
import { standingInstructions } from './instructions/standing.ts';

const firstDay = perConversation(({ services }) =>
  (services.find(earlierSessionSlot)?.created ?? new Date()).toISOString().slice(0, 10),
);

/** It holds nothing that changes from one message to the next, also across a resume: providers cache and sign it. */
export async function promptSections(
  services: Services,
  agent: AgentDefinition,
  cwd: string,
  run?: Run,
): Promise<PromptSection[]> {
  const { environment } = services;
  const instructions = await standingInstructions(agent, services, run);

  const replaces = agent.promptMode === 'replace' && agent.prompt.trim() !== '';
  const sections: PromptSection[] = [
    { source: "Troupe's base prompt", text: replaces ? '' : BASE_PROMPT },
    { source: agent.origins?.prompt?.path ?? agent.source.path ?? `the built-in ${agent.id}`, text: agent.prompt },
    { source: 'delegation', text: run?.parent ? SUBAGENT_NOTE : '' },
    { source: 'the machine', text: `Working folder: ${cwd}\nPlatform: ${process.platform}` },
    { source: 'the clock', text: run ? `This conversation began on ${firstDay(run.root.conversation)}.` : '' },
    ...instructions.map(({ path, text }) => ({
      source: path,
      text: `Instructions from ${displayPath(path, environment)}:\n\n${text}`,
    })),
    { source: '--append-system-prompt', text: (!run?.parent && run?.request.appendSystemPrompt) || '' },
  ];
  return sections.filter(({ text }) => text.trim() !== '');
}

export const systemPrompt: Middleware = {
  name: 'system-prompt',
  order: phases.prepare,
  async system(prompt, run) {
    const sections = await promptSections(run.services, { ...run.agent, prompt }, run.cwd, run);
    return sections.map(({ text }) => text).join('\n\n');
  },
};
