import { basename, sep } from 'node:path';
import type { Environment, Services } from '@troupejs/core';
import { mcpCatalogueSlot, type McpOauth, type McpServer, type McpTransport } from '../contracts/mcp.ts';
import { resolvePath } from '../files/index.ts';
import { didYouMean } from '../text/closest.ts';
import type { Field } from './field.ts';
import type { FormatReader } from './reader.ts';
import * as types from './value-types.ts';

export interface ServerSyntax {
  /** Replaces variables in a command, argument, address, header or variable. Never called for a server that is off. */
  readonly expand?: (text: string, entry: Field) => string;
  /** What a `url` means when there is no `type`. Omitted: it is an error. */
  readonly untypedUrl?: 'auto';
  /** Other keys that hold an address, which beat `url`. */
  readonly urlKeys?: readonly string[];
  /** More headers, or variables for a command, from keys of the format's own. They are expanded like the rest. */
  readonly extras?: (entry: Field) => Partial<Record<'headers' | 'env', Readonly<Record<string, string>>>>;
  /** Set elsewhere, and beats the entry's own switch. */
  readonly enabled?: boolean;
}

const KINDS = {
  stdio: 'stdio',
  local: 'stdio',
  http: 'http',
  'streamable-http': 'http',
  sse: 'sse',
  remote: 'auto',
} as const;
const kind = types.keyOf(KINDS);

/**
 * One entry of a map of servers, in any of the usual spellings. A project's server is off until it is trusted.
 * A broken one is off too, and keeps its name, so that no namesake starts in its place.
 */
export function readServer(reader: FormatReader, field: Field, syntax: ServerSyntax = {}): McpServer {
  const entry = field.apart();
  const { key: name, origin } = entry;
  entry.strict(types.map);
  const written = readTransport(entry, syntax, reader);
  const isOn = entry.get('enabled').strict(types.flag) !== false && entry.get('disabled').strict(types.flag) !== true;
  const server = { name, origin, transport: written };
  if (!(syntax.enabled ?? isOn) || entry.failure !== undefined) return { ...server, off: 'disabled' };
  if (!reader.trusts(entry, summarize(name, written), entry.value)) return { ...server, off: 'untrusted' };
  const transport = expandTransport(written, (text) => syntax.expand?.(text, entry) ?? text);
  return { ...server, transport, off: entry.failure === undefined ? undefined : 'disabled' };
}

function readTransport(entry: Field, syntax: ServerSyntax, { environment }: FormatReader): McpTransport {
  const urlKey = syntax.urlKeys?.find((key) => entry.get(key).exists);
  const extras = syntax.extras?.(entry) ?? {};
  const [type, url, command] = [entry.get('type'), entry.get(urlKey ?? 'url'), entry.get('command')];
  if (url.exists && !type.exists && !syntax.untypedUrl) {
    url.fail('missing-field', `The server "${entry.key}" has a "url" and no "type". Add "type": "http".`);
  }
  const chosen = KINDS[type.strict(kind) ?? (url.exists ? 'remote' : 'stdio')];
  if (chosen !== 'stdio') {
    const oauth = entry.get('oauth');
    const headers = entry.get('headers').strict(types.textMap);
    return {
      type: chosen,
      url: url.required(types.text) ?? '',
      headers: extras.headers ? { ...headers, ...extras.headers } : headers,
      oauth: oauth.value === false ? false : oauth.exists ? readOauth(oauth) : undefined,
    };
  }
  const [program = '', ...first] = Array.isArray(command.value)
    ? (command.strict(types.texts) ?? [])
    : [command.required(types.text) ?? ''];
  const args = [...first, ...(entry.get('args').strict(types.texts) ?? [])];
  const cwd = entry.get('cwd').strict(types.text);
  const env = entry.get('env', 'environment').strict(types.textMap);
  return {
    type: 'stdio',
    command: program,
    args,
    env: extras.env ? { ...extras.env, ...env } : env,
    cwd: cwd && resolvePath(cwd, environment.projectRoot, environment.home),
  };
}

function readOauth(oauth: Field): McpOauth {
  const part = (...keys: [string, ...string[]]): string | undefined => oauth.get(...keys).strict(types.text);
  return {
    clientId: part('clientId', 'client_id'),
    clientSecret: part('clientSecret', 'client_secret'),
    scope: types.texts.read(oauth.get('scopes').value)?.join(' ') ?? part('scope', 'scopes'),
    callbackPort: oauth.get('callbackPort', 'callback_port').lenient(types.count),
    clientMetadataUrl: part('clientMetadataUrl'),
    grantType: oauth.get('grantType', 'grant_type').lenient(types.oneOf('authorization_code', 'client_credentials')),
    privateKey: part('privateKey'),
    algorithm: part('algorithm'),
    issuer: part('issuer'),
  };
}

function summarize(name: string, transport: McpTransport): string {
  const isLocal = transport.type === 'stdio';
  const values = Object.entries((isLocal ? transport.env : transport.headers) ?? {});
  // A value may be a secret, so only the variables that it draws on are shown.
  const shown = values.map(([key, value]) =>
    [key, ...(value.match(/\$?\{+[^{}]+\}+|\$[A-Z_][A-Z\d_]*\b/g) ?? [])].join(' from '),
  );
  const extras = shown.length > 0 ? ` (with ${shown.join(', ')})` : '';
  if (!isLocal) return `connect to the MCP server "${name}": ${transport.url}${extras}`;
  return `start the MCP server "${name}": ${[transport.command, ...(transport.args ?? [])].join(' ')}${extras}`;
}

function expandTransport(transport: McpTransport, expand: (text: string) => string): McpTransport {
  const each = <T extends object>(values: T | undefined): T | undefined =>
    values &&
    (Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, typeof value === 'string' ? expand(value) : value]),
    ) as T);
  if (transport.type === 'stdio') {
    return {
      ...transport,
      command: expand(transport.command),
      args: transport.args?.map(expand),
      env: each(transport.env),
    };
  }
  const oauth = transport.oauth && each(transport.oauth);
  return { ...transport, url: expand(transport.url), headers: each(transport.headers), oauth };
}

/** Expands `${NAME}` and `${NAME:-default}`. A variable that is not set stays as written, with a warning. */
export function expandVariables(
  env: Readonly<Record<string, string | undefined>>,
): NonNullable<ServerSyntax['expand']> {
  return (text, entry) =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (written, name: string, fallback: string | undefined) => {
      const set = Object.hasOwn(env, name) ? env[name] : undefined;
      const value = fallback === undefined ? set : set || fallback;
      if (value === undefined)
        entry.warn('unset-variable', `${name} is not set, so "${entry.key}" gets ${written} as it is. Set it.`);
      return value ?? written;
    });
}

/** `expandVariables`, with those of editors: `${env:NAME}`, `${workspaceFolder}` and `${userHome}`. */
export function expandEditorVariables({ env, projectRoot, home }: Environment): NonNullable<ServerSyntax['expand']> {
  const places = { workspaceFolder: projectRoot, workspaceFolderBasename: basename(projectRoot), userHome: home };
  const expand = expandVariables({ ...env, ...places, pathSeparator: sep });
  return (text, entry) => {
    for (const input of text.match(/\$\{input:[^}]*\}/g) ?? []) {
      entry.warn(
        'unset-variable',
        `Only an editor asks for ${input}, so "${entry.key}" gets it as it is. Use \${env:NAME}.`,
      );
    }
    return expand(text.replaceAll('${env:', '${'), entry);
  };
}

/** Checks the server names that agents use against every configuration, which it reads at first need. */
export class ServerNames {
  private known: Promise<string[]> | undefined;

  constructor(private readonly services: Services) {}

  all(): Promise<string[]> {
    return (this.known ??= Promise.all(this.services.all(mcpCatalogueSlot).map((each) => each.load())).then((found) => [
      ...found.flatMap(({ servers }) => servers.map(({ name }) => name)),
      ...Object.keys(this.services.environment.settings.mcpServers ?? {}),
    ]));
  }

  async check(field: Field, name: string): Promise<void> {
    const known = await this.all();
    const advice = didYouMean(name, known) || ' Configure it, or remove the name.';
    if (!known.includes(name)) field.warn('unknown-server', `No MCP server is named "${name}".${advice}`);
  }
}
