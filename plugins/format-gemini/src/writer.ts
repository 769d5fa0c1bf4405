import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { spellingsOf, withFrontmatter } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

const FAMILIES = { small: 'flash-lite', medium: 'flash', large: 'pro' };

// Gemini CLI refuses a file with any other key.
export const writer: AgentWriter = {
  format: 'gemini',
  folders: (environment) => ({ project: join(environment.projectRoot, '.gemini'), user: userFolder(environment) }),
  alsoGrants: { write_file: ['edit'], replace: ['write'] },
  needsATool: true,
  async files({ name, description, prompt, tools, servers, model, sampling, maxTurns, timeoutSeconds }) {
    const { size, bare } = spellingsOf(model);
    const mcp = servers
      // Gemini CLI takes a server's name to end at its first "_".
      .filter((server) => !server.name.includes('_'))
      .flatMap((server) => (server.tools ?? ['*']).map((tool) => `mcp_${server.name}_${tool}`));
    const fields = {
      name,
      description,
      tools: tools === 'all' ? undefined : [...tools, ...mcp],
      model: size ? FAMILIES[size] : bare?.startsWith('gemini-') ? bare : undefined,
      temperature: sampling?.temperature,
      max_turns: maxTurns,
      timeout_mins: timeoutSeconds && Math.max(1, Math.floor(timeoutSeconds / 60)),
    };
    return [{ path: `agents/${name}.md`, text: await withFrontmatter(fields, prompt) }];
  },
};
