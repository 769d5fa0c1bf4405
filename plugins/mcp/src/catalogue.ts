import type { Services } from '@troupejs/core';
import type { McpCatalogue, McpServer } from '@troupejs/kit/contracts';
import { expandVariables, FormatReader, readServer, types, type Field } from '@troupejs/kit/formats';
import { didYouMean } from '@troupejs/kit/text';

// prettier-ignore
const SHARED_KEYS = ['type', 'command', 'args', 'env', 'environment', 'cwd', 'url', 'headers', 'oauth', 'enabled', 'disabled'];
const MAY_LIMIT = /tool|deny|block|exclude|disallow|read.?only|sandbox/i;

/** The servers under `mcpServers` in Troupe's own configuration. */
export function ownServers(services: Services): McpCatalogue {
  return {
    format: 'troupe',
    async load() {
      const reader = new FormatReader(services);
      const servers = Object.entries(services.environment.settings.mcpServers ?? {}).map(
        ([name, { entry, ...place }]) => readOwnServer(reader, reader.data(place, { [name]: entry }).get(name)),
      );
      return { servers, diagnostics: reader.diagnostics };
    },
  };
}

/** With `onForeignKey`, the entry may have been written for another program, and may have that one's settings. */
export function readOwnServer(reader: FormatReader, field: Field, onForeignKey?: (name: string) => void): McpServer {
  const server = readServer(reader, field, { expand: expandVariables(reader.environment.env), untypedUrl: 'auto' });
  const more = {
    required: field.get('required').strict(types.flag),
    startupTimeoutMs: field.get('startupTimeoutMs').strict(types.count),
    callTimeoutMs: field.get('callTimeoutMs').strict(types.count),
    includeTools: field.get('includeTools').strict(types.names),
    excludeTools: field.get('excludeTools').strict(types.names),
  };
  // A misspelt `excludeTools` would otherwise hand out the very tools that it names.
  const known = [...SHARED_KEYS, ...Object.keys(more)];
  for (const entry of field.entries().filter(({ key }) => !known.includes(key))) {
    const [name, hint] = [entry.trail.join('.'), didYouMean(entry.key, known)];
    if (onForeignKey && !hint && !MAY_LIMIT.test(entry.key)) onForeignKey(name);
    else entry.fail('unknown-key', `"${name}" is not a setting.${hint || ' Remove it.'}`);
  }
  return { ...server, ...more, off: field.failure === undefined ? server.off : 'disabled' };
}

/** What a server is, whichever file defines it. */
export function identityOf({ origin: _origin, ...server }: McpServer): string {
  return JSON.stringify(server);
}
