import type { ToolRule } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import { readServer, types, type Field, type FormatReader, type ServerSyntax } from '@troupejs/kit/formats';
import { readHomes } from './setup.ts';

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const entries = (await readHomes(reader)).flatMap(({ config }) => config.get('mcp_servers').entries());
  return entries.map((entry) => readEntry(entry.apart(), reader));
}

/** An agent's entry with a command or an address adds a server. Any other only narrows one that it inherits. */
export function readOwnServers(table: Field, reader: FormatReader): { servers: McpServer[]; rules: ToolRule[] } {
  table.strict(types.map);
  const entries = table.entries().filter((entry) => entry.strict(types.map));
  const isNew = (entry: Field): boolean => entry.get('command', 'url').exists;
  const rules = entries.flatMap((entry): ToolRule[] => {
    const { key: server, origin } = entry;
    const named = (key: string, grant: boolean): ToolRule[] =>
      (entry.get(key).strict(types.texts) ?? []).map((tool) => ({
        grant,
        server,
        name: `mcp__${server}__${tool}`,
        origin,
      }));
    if (entry.get('enabled').strict(types.flag) === false) return [{ grant: false, server, origin }];
    const isListed = entry.get('enabled_tools').exists;
    const whole = isListed || isNew(entry) ? [{ grant: !isListed, server, origin }] : [];
    return [...whole, ...named('enabled_tools', true), ...named('disabled_tools', false)];
  });
  return { servers: entries.filter(isNew).map((entry) => readEntry(entry, reader)), rules };
}

function readEntry(entry: Field, reader: FormatReader): McpServer {
  const milliseconds = (key: string): number | undefined => {
    const seconds = entry.get(key).lenient(types.number);
    return seconds && seconds > 0 ? seconds * 1000 : undefined;
  };
  const includeTools = entry.get('enabled_tools').strict(types.texts);
  const excludeTools = entry.get('disabled_tools').strict(types.texts);
  return {
    ...readServer(reader, entry, { untypedUrl: 'auto', extras, expand: expandFrom(reader) }),
    includeTools,
    excludeTools,
    required: entry.get('required').lenient(types.flag),
    startupTimeoutMs: milliseconds('startup_timeout_sec') ?? entry.get('startup_timeout_ms').lenient(types.count),
    callTimeoutMs: milliseconds('tool_timeout_sec'),
  };
}

/** Codex names variables in keys of their own. As placeholders they show in the request for trust, and wait for it. */
function extras(entry: Field): ReturnType<NonNullable<ServerSyntax['extras']>> {
  const token = entry.get('bearer_token_env_var').strict(types.text);
  const fromVariables = Object.entries(entry.get('env_http_headers').strict(types.textMap) ?? {});
  const passed = entry.get('env_vars').strict(types.texts) ?? [];
  return {
    env: Object.fromEntries(passed.map((name) => [name, `{env:${name}}`])),
    headers: {
      ...entry.get('http_headers').strict(types.textMap),
      ...Object.fromEntries(fromVariables.map(([header, name]) => [header, `{env:${name}}`])),
      ...(token && { Authorization: `Bearer {env:${token}}` }),
    },
  };
}

function expandFrom({ environment: { env } }: FormatReader): ServerSyntax['expand'] {
  return (text, entry) =>
    text.replace(/\{env:([^{}]+)\}$/, (_, name: string) => {
      const value = Object.hasOwn(env, name) ? env[name] : undefined;
      if (value === undefined)
        entry.warn('unset-variable', `${name} is not set, so "${entry.key}" goes without. Set it.`);
      return value ?? '';
    });
}
