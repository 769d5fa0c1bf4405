import { join } from 'node:path';
import type { McpServer } from '@troupejs/kit/contracts';
import { expandVariables, readServer, types, type Field, type FormatReader } from '@troupejs/kit/formats';
import { userPath } from './setup.ts';

const STARTUP_TIMEOUT_MS = 30_000;

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const { env, projectRoot } = reader.environment;
  const own = await reader.json({ path: userPath(reader, 'mcp.json'), scope: 'user' });
  const shared = await reader.json({ path: join(projectRoot, '.mcp.json'), scope: 'project' });
  return [
    ...(own?.get('mcp', 'mcpServers').entries() ?? []).map((entry) => readOwnServer(entry, reader)),
    ...(shared?.get('mcpServers').entries() ?? []).map((entry) =>
      readServer(reader, entry, { expand: expandVariables(env) }),
    ),
  ];
}

function readOwnServer(entry: Field, reader: FormatReader): McpServer {
  const { transport, ...server } = readServer(reader, entry, { untypedUrl: 'auto' });
  return {
    ...server,
    transport:
      transport.type === 'stdio' || server.off
        ? transport
        : { ...transport, headers: { ...transport.headers, ...headersFromVariables(entry, reader) } },
    required: entry.get('required').lenient(types.flag),
    startupTimeoutMs: entry.get('startup_timeout_ms').lenient(types.count) ?? STARTUP_TIMEOUT_MS,
    callTimeoutMs: entry.get('operation_timeout_ms').lenient(types.count),
  };
}

function headersFromVariables(entry: Field, { environment: { env } }: FormatReader): Record<string, string> {
  const header = (name: string, field: Field, prefix = ''): [string, string][] => {
    const variable = field.lenient(types.text);
    const value = variable && env[variable];
    if (variable && !value)
      field.warn('unset-variable', `${variable} is not set, so "${entry.key}" gets no ${name} header. Set it.`);
    return value ? [[name, prefix + value]] : [];
  };
  return Object.fromEntries([
    ...entry
      .get('header_env')
      .entries()
      .flatMap((field) => header(field.key, field)),
    ...header('Authorization', entry.get('bearer_token_env'), 'Bearer '),
  ]);
}
