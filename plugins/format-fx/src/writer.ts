import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { onlyIf, spellingsOf } from '@troupejs/kit/formats';
import { EFFORTS } from './settings.ts';

export const writer: AgentWriter = {
  format: 'fx',
  folders: ({ projectRoot, home }) => ({ project: join(projectRoot, '.fx'), user: join(home, '.fx') }),
  async files({ name, description, prompt, promptMode, tools, servers, model, effort }) {
    const profile = {
      description,
      // Left out, either list is the starter's, which is as much as an agent without limits had.
      tools: tools === 'all' ? undefined : tools,
      mcp_servers: tools === 'all' ? undefined : servers.flatMap((server) => (server.tools ? [] : server.name)),
      model: spellingsOf(model).qualified,
      effort: onlyIf(effort, ...Object.keys(EFFORTS)),
      prompt: onlyIf(promptMode, 'replace'),
    };
    return [
      { path: `agents/${name}/profile.json`, text: `${JSON.stringify(profile, null, 2)}\n` },
      { path: `agents/${name}/prompt.md`, text: `${prompt.trim()}\n` },
    ];
  },
};
