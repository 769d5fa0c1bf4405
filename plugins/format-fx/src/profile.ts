import { basename, join } from 'node:path';
import { messageOf, type AgentDefinition, type ToolSelection } from '@troupejs/core';
import { conclude, identify, ignoreUnknownKeys, originsOf, types } from '@troupejs/kit/formats';
import type {
  Field,
  FormatReader,
  FrontmatterKeys,
  LoadedAgent,
  Place,
  ServerNames,
  ToolNames,
} from '@troupejs/kit/formats';
import { BUILTIN_IDS } from './builtins.ts';
import { ExactValues } from './exact-values.ts';
import { selectServers, selectTools } from './selection.ts';
import { EFFORTS, MODES, type Shared } from './settings.ts';

export interface Context {
  readonly reader: FormatReader;
  readonly shared: Shared;
  readonly toolNames: ToolNames;
  readonly serverNames: ServerNames;
}

const LARGEST_PROFILE = 64 * 1024;
const LARGEST_PROMPT = 256 * 1024;
const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'mcp_servers', 'permission_mode'],
  other: ['description', 'model', 'effort', 'prompt'],
};
const INHERITED: ToolSelection = { base: 'inherit', rules: [] };

/** `undefined` when the folder holds no `profile.json`. */
export async function readFolder(folder: Place, context: Context): Promise<LoadedAgent | undefined> {
  const { reader } = context;
  const name = basename(folder.path);
  const place = { ...folder, path: join(folder.path, 'profile.json') };
  const promptPlace = { ...folder, path: join(folder.path, 'prompt.md') };
  const read = await reader.json(place, { strict: true, maxBytes: LARGEST_PROFILE });
  if (!read) return undefined;
  let [problem, prompt] = [read.failure, ''];
  try {
    prompt = reader.text(promptPlace, LARGEST_PROMPT)?.replaceAll('\r\n', '\n').trim() ?? '';
  } catch (error) {
    problem ??= messageOf(error);
  }
  if (prompt) reader.noteUse(promptPlace.path, 'agent');
  if (problem === undefined) return readProfile(name, read, prompt, context);
  // Said again, in fx's words.
  const [first] = read.dismiss();
  const message = `profile '${name}': ${problem}`;
  read.report({ severity: 'error', code: first?.code ?? 'unreadable-file', line: first?.line, message });
  return { ...identify('fx', name, read, name), rejected: message };
}

export async function readProfile(name: string, file: Field, prompt: string, context: Context): Promise<LoadedAgent> {
  const { shared } = context;
  const values = new ExactValues(name, file);
  const description =
    types.text.read(values.field('description').value) ??
    values.refuse(file.get('description'), ' needs a description');
  const [tools, servers] = [values.names('tools'), values.names('mcp_servers')];
  const isUsers = file.place.scope === 'user';
  if (!isUsers && file.get('permission_mode').exists) {
    file
      .get('permission_mode')
      .drop('ignored-in-project', `"permission_mode" counts only in ~/.fx/agents, so here it has no effect.`);
  }
  const mode = isUsers ? values.choice('permission_mode', MODES) : undefined;
  const [model, effort] = [values.text('model'), values.choice('effort', { ...declaredEfforts(context), ...EFFORTS })];
  const { value: promptMode = 'append' } = values.field('prompt');
  if (promptMode !== 'append' && promptMode !== 'replace')
    values.refuse(file.get('prompt'), ": prompt must be 'append' or 'replace'");
  if (tools && !tools.includes('*') && !servers) {
    file
      .get('tools')
      .warn(
        'mcp-inherited',
        '"tools" does not limit MCP, so this profile keeps its starter\'s servers. Add "mcp_servers": [] to give it none.',
      );
  }
  ignoreUnknownKeys(file, KEYS);

  const selected = tools && selectTools(tools, file.get('tools'), context.toolNames);
  const origins = {
    ...originsOf(file, ['description', 'model', 'effort']),
    ...(mode && { permissionMode: file.get('permission_mode').origin }),
    ...(prompt && { prompt: { path: join(file.place.path, '../prompt.md'), line: 1 } }),
    tools: file.get('tools').originOr("its starter's"),
    mcp: file.get('mcp_servers').originOr("its starter's"),
  };
  const atTop = Object.entries({
    model: shared.forcedModel ?? (model ? undefined : shared.model),
    effort: effort ? undefined : shared.effort,
    permissionMode: mode ? undefined : shared.permissionMode,
    maxTurns: shared.maxTurns,
  }).flatMap(([key, setting]) => (setting ? [{ key, ...setting }] : []));
  const asTop: AgentDefinition['asTop'] = {
    ...Object.fromEntries(atTop.map(({ key, value }) => [key, value])),
    origins: { ...origins, ...Object.fromEntries(atTop.map(({ key, origin }) => [key, origin])) },
  };

  return conclude(identify('fx', name, file, name), file, {
    description,
    mode: 'all',
    prompt,
    promptMode: promptMode === 'replace' ? 'replace' : 'append',
    tools: selected?.selection ?? INHERITED,
    mcp: servers ? await selectServers(servers, file.get('mcp_servers'), context.serverNames) : INHERITED,
    permissions: selected?.layers ?? [],
    permissionMode: mode && { mode, mayLoosen: true },
    model,
    effort,
    asTop,
    native: { inheritsPrompt: prompt === '' },
    delegation: { builtins: BUILTIN_IDS, runsBrokenChildren: true },
    origins,
  });
}

/** The levels that the user has declared for some model. */
function declaredEfforts({ reader }: Context): Record<string, string> {
  const models = Object.values(reader.environment.settings.providers ?? {}).flatMap((provider) =>
    Object.values(provider.models ?? {}),
  );
  return Object.fromEntries(models.flatMap(({ efforts = [] }) => efforts.map((level) => [level, level])));
}
