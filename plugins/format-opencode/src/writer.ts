import { join } from 'node:path';
import type { AgentDraft, AgentWriter } from '@troupejs/kit/contracts';
import { spellingsOf, withFrontmatter } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

const USUAL_TOOLS = [
  'bash',
  'read',
  'write',
  'edit',
  'list',
  'glob',
  'grep',
  'webfetch',
  'task',
  'todowrite',
  'todoread',
];

export const writer: AgentWriter = {
  format: 'opencode',
  folders: (environment) => ({
    project: join(environment.projectRoot, '.opencode'),
    user: userFolder({ environment }),
  }),
  choices: USUAL_TOOLS,
  // OpenCode itself has one switch for all three.
  alsoGrants: { write: ['edit'], edit: ['write'], patch: ['write', 'edit'] },
  async files(draft) {
    const { name, description, mode, prompt, commands, sampling, color } = draft;
    const fields = {
      description,
      mode,
      model: spellingsOf(draft.model).qualified,
      temperature: sampling?.temperature,
      top_p: sampling?.topP,
      steps: draft.maxTurns,
      color: /^#[\da-f]{6}$/i.test(color ?? '') ? color : undefined,
      tools: switchesOf(draft),
      permission: commands && {
        bash: Object.fromEntries(commands.map(({ pattern, decision }) => [pattern, decision])),
      },
    };
    return [{ path: `agent/${name}.md`, text: await withFrontmatter(fields, prompt) }];
  },
};

/** A tool that the map leaves out stays on, so it starts by turning everything off. */
function switchesOf({ tools, servers }: AgentDraft): Record<string, boolean> | undefined {
  if (tools === 'all') return undefined;
  const mcp = servers.flatMap(({ name, tools: own = ['*'] }) => own.map((tool) => `${name}_${tool}`));
  const switches = ['*', ...USUAL_TOOLS, ...tools, ...mcp].map((key) => [
    key,
    tools.includes(key) || mcp.includes(key),
  ]);
  return Object.fromEntries(switches);
}
