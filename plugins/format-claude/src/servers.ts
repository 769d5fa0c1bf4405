import { join } from 'node:path';
import type { McpServer } from '@troupejs/kit/contracts';
import { expandVariables, readServer, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import type { ClaudePlugin } from './plugins.ts';
import type { Setup } from './setup.ts';

/** Claude Code also keeps its history of projects in this file. */
const LARGEST_STATE_FILE = 32 * 1024 * 1024;

export async function readServers({ reader, user, plugins, settings }: Setup): Promise<McpServer[]> {
  const { env, home, cwd, projectRoot } = reader.environment;
  const statePath = join(env.CLAUDE_CONFIG_DIR ? user : home, '.claude.json');
  const state = await reader.json({ path: statePath, scope: 'user' }, { maxBytes: LARGEST_STATE_FILE });
  const shared = await reader.json({ path: join(projectRoot, '.mcp.json'), scope: 'project' });
  const local = state?.get('projects').get(cwd, projectRoot);
  const listed = (key: string, holders: readonly (Field | undefined)[]): string[] =>
    holders.flatMap((holder) => holder?.get(key).lenient(types.names) ?? []);
  // The switches that turn a server on approve nothing here: a project's server waits for trust all the same.
  const [offInFile, offAnywhere] = [
    listed('disabledMcpjsonServers', [...settings, local]),
    listed('disabledMcpServers', [local]),
  ];
  const own = [local, shared, state].flatMap((holder) =>
    (holder?.get('mcpServers').entries() ?? []).map((entry) => {
      const isOff = offAnywhere.includes(entry.key) || (holder === shared && offInFile.includes(entry.key));
      return isOff ? readServer(reader, entry, { enabled: false }) : readClaudeServer(reader, entry);
    }),
  );
  return [...own, ...(await Promise.all(plugins.map((plugin) => pluginServers(reader, plugin)))).flat()];
}

export function readClaudeServer(
  reader: FormatReader,
  entry: Field,
  variables: Record<string, string> = {},
): McpServer {
  return readServer(reader, entry, { expand: expandVariables({ ...reader.environment.env, ...variables }) });
}

async function pluginServers(reader: FormatReader, { name, root, manifest }: ClaudePlugin): Promise<McpServer[]> {
  const declared = manifest?.get('mcpServers');
  const path = join(root, typeof declared?.value === 'string' ? declared.value : '.mcp.json');
  const file = await reader.json({ path, scope: 'plugin' });
  const listed = file?.get('mcpServers').exists ? file.get('mcpServers') : file;
  return [...(declared?.entries() ?? []), ...(listed?.entries() ?? [])].map((entry) => ({
    ...readClaudeServer(reader, entry, { CLAUDE_PLUGIN_ROOT: reader.locate(root) }),
    name: `plugin_${name}_${entry.key}`,
  }));
}
