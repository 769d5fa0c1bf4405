import { phases, type AgentDefinition, type Middleware, type Run, type Services } from '@troupejs/core';
import { earlierSessionSlot, instructionSourceSlot, type PromptSection } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { perConversation, reads } from '@troupejs/kit/tools';
import { BASE_PROMPT, SUBAGENT_NOTE } from './base-prompt.ts';
import { readInstructionFiles } from './instruction-files.ts';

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
  const shared = await readInstructionFiles({
    environment,
    mayRead: async (path) => !run || !(await isDenied(run, path)),
    warn: (message) => run?.emit({ type: 'notice', severity: 'warning', message }),
  });
  const sources = services.all(instructionSourceSlot).filter(({ format }) => format === agent.source.format);
  const own = (await Promise.all(sources.map((source) => source.load()))).flat();
  const instructions = [...own.filter(({ text }) => !shared.some((file) => file.text === text.trim())), ...shared];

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
  ];
  return sections.filter(({ text }) => text.trim() !== '');
}

/** An include or a link must not bring in a file that a rule keeps from the agent. */
async function isDenied(run: Run, path: string): Promise<boolean> {
  const tool = { name: 'read', description: '', parameters: {}, can: ['read' as const], run: () => '' };
  const { decision } = await run.judge({ tool, input: { path }, effects: [await reads(run, path)] });
  return decision === 'deny' || (decision === 'ask' && !path.endsWith('.md'));
}

export const systemPrompt: Middleware = {
  name: 'system-prompt',
  order: phases.prepare,
  async system(prompt, run) {
    const sections = await promptSections(run.services, { ...run.agent, prompt }, run.cwd, run);
    return sections.map(({ text }) => text).join('\n\n');
  },
};
