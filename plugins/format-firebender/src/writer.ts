import { join } from 'node:path';
import type { AgentWriter } from '@troupejs/kit/contracts';
import { spellingsOf, withFrontmatter } from '@troupejs/kit/formats';

/** Single names, never groups: `read` also brings the web and MCP. */
const SINGLE_TOOLS = [
  'read_file',
  'list_dir',
  'grep_search',
  'file_search',
  'web_search',
  'edit_file',
  'delete_file',
  'run_terminal_cmd',
];

export const writer: AgentWriter = {
  format: 'firebender',
  folders: ({ projectRoot, home }) => ({ project: join(projectRoot, '.firebender'), user: join(home, '.firebender') }),
  choices: SINGLE_TOOLS,
  needsATool: true,
  async files({ name, description, mode, prompt, tools, servers, model, color }) {
    const { size, bare } = spellingsOf(model);
    const mcp = servers.flatMap((server) => server.tools?.map((tool) => `mcp_${server.name}_${tool}`) ?? []);
    const listed = tools === 'all' ? undefined : [...tools.filter((tool) => SINGLE_TOOLS.includes(tool)), ...mcp];
    const fields = {
      name,
      description,
      color: /^#[\da-f]{6}$|^(red|blue|green|yellow|purple|orange|pink|cyan)$/i.test(color ?? '') ? color : undefined,
      tools: listed && (listed.join(', ') || []),
      model: size ?? bare ?? 'inherit',
      callable: mode !== 'primary',
    };
    return [{ path: `agents/${name}.md`, text: await withFrontmatter(fields, prompt) }];
  },
  register: async (path, folder, environment) => (await import('./register.ts')).register(path, folder, environment),
};
