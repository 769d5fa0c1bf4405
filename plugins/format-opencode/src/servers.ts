import type { McpServer } from '@troupejs/kit/contracts';
import { readServer, types, type Field } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';
import { expand } from './variables.ts';

export function readServers({ reader, configs }: Setup): McpServer[] {
  const servers = new Map<string, { readonly entry: Field; readonly enabled?: boolean }>();
  for (const entry of configs.flatMap(entriesOf)) {
    const earlier = servers.get(entry.key);
    if (entry.get('type', 'command', 'url').exists) servers.set(entry.key, { entry });
    else if (earlier) {
      const toggle = entry.apart();
      const enabled = toggle.get('enabled').strict(types.flag) ?? toggle.get('disabled').strict(types.flag) === false;
      if (!enabled || reader.trusts(entry.place, `switch on the MCP server "${entry.key}"`))
        servers.set(entry.key, { ...earlier, enabled });
    } else entry.warn('unknown-server', `"${entry.key}" has no "command" or "url", here or in another file. Add one.`);
  }
  return [...servers.values()].map(({ entry, enabled }) => {
    const server = readServer(reader, entry, {
      enabled,
      untypedUrl: 'auto',
      expand: (text, field) => expand(text, field, reader),
    });
    const timeout = entry.get('timeout').lenient(types.count);
    return { ...server, startupTimeoutMs: timeout, callTimeoutMs: timeout };
  });
}

/** Version 2 keeps them one level down. */
function entriesOf(config: Field): Field[] {
  const isGroup = (entry: Field): boolean =>
    entry.key === 'servers' && !entry.get('type', 'command', 'url', 'enabled').exists;
  return config
    .get('mcp')
    .entries()
    .flatMap((entry) => (isGroup(entry) ? entry.entries() : entry));
}
