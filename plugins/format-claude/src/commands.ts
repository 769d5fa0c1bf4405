import { basename, dirname, join } from 'node:path';
import { commandsIn, prepareFile, toParts, USUAL_MARKS, zeroBased } from '@troupejs/kit/commands';
import type { CommandFile, CommandFolder } from '@troupejs/kit/commands';
import type { Invocation, PromptCommand, SetUp } from '@troupejs/kit/contracts';
import { readModel, ToolNames, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, Place } from '@troupejs/kit/formats';
import { parseEntry, permissionRules, type Entry } from './entries.ts';
import { readClaudeHooks } from './hooks.ts';
import { withheldBy } from './permissions.ts';
import { commandPaths } from './plugins.ts';
import type { Setup } from './setup.ts';
import { TOOLS } from './vocabulary.ts';

// prettier-ignore
const KEYS: FrontmatterKeys = {
  restricting: ['disallowed-tools', 'disable-model-invocation', 'hooks'],
  other: [
    'name', 'description', 'argument-hint', 'arguments', 'allowed-tools', 'model', 'effort', 'context', 'agent',
    'user-invocable',
  ],
};

/** The user's beat the project's, as skills do. */
export async function readCommands({ reader, user, project, plugins }: Setup): Promise<PromptCommand[]> {
  const own: Place[] = [
    { path: join(user, 'commands'), scope: 'user' },
    ...project.map((folder): Place => ({ path: join(folder, 'commands'), scope: 'project' })),
  ];
  const commands: PromptCommand[] = [];
  for (const folder of own) commands.push(...(await commandsIn(reader, folder, folderOf([]))));
  for (const plugin of plugins) {
    for (const path of commandPaths(plugin)) {
      const isFile = /\.md$/i.test(path);
      const folder: Place = { path: isFile ? dirname(path) : path, scope: 'plugin' };
      const found = await commandsIn(reader, folder, folderOf([plugin.name], plugin.root));
      commands.push(...found.filter((command) => !isFile || command.path === path));
    }
  }
  return commands;
}

/** A skill is a command with a folder of its own. */
export async function prepareSkill({ reader, plugins }: Setup, place: Place, argument: string): Promise<Invocation> {
  const folder = dirname(place.path);
  const { root } = plugins.find((plugin) => place.path.startsWith(join(plugin.root, '/'))) ?? {};
  const invocation = await prepareFile(reader, place, basename(folder), folderOf([], root), argument);
  return {
    ...invocation,
    parts: [`The skill "${basename(folder)}". Its files are in ${reader.locate(folder)}\n\n`, ...invocation.parts],
  };
}

function folderOf(prefix: readonly string[], pluginRoot?: string): CommandFolder {
  return {
    format: 'claude',
    extension: '.md',
    nameOf: (path) => [...prefix, ...path].join(':'),
    read: (reader, place) => reader.markdown(place, KEYS),
    listing: ({ fields }) => ({
      forModel: isOff(fields.get('disable-model-invocation')),
      hidden: types.flag.read(fields.get('user-invocable').value) === false,
    }),
    prepare: (file, argument) => prepare(file, argument, pluginRoot),
  };
}

function isOff(field: Field): boolean {
  return !field.exists || types.flag.read(field.value) === false;
}

function prepare(file: CommandFile, argument: string, pluginRoot: string | undefined): Invocation {
  const { fields, body, reader } = file;
  const names = types.names.read(fields.get('arguments').value ?? [])?.flatMap((each) => each.split(/\s+/));
  const places = new Map([
    ['CLAUDE_PLUGIN_ROOT', pluginRoot && reader.locate(pluginRoot)],
    ['CLAUDE_SKILL_DIR', reader.locate(dirname(fields.place.path))],
    ['CLAUDE_PROJECT_DIR', reader.environment.projectRoot],
  ]);
  const located = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (written, name: string) => places.get(name) ?? written);
  const isDelegated = fields.get('context').lenient(types.oneOf('fork')) !== undefined;
  const model = readModel(fields.get('model'));
  return {
    parts: toParts(located(body), zeroBased(argument, names), USUAL_MARKS),
    model: model === 'inherit' ? undefined : model,
    effort: fields.get('effort').lenient(types.oneOf('low', 'medium', 'high', 'xhigh', 'max')),
    agent: isDelegated ? `claude:${fields.get('agent').lenient(types.text) ?? 'general-purpose'}` : undefined,
    isDelegated,
    setUp: readSetUp(fields.rewritten(located), file.name, reader, pluginRoot),
  };
}

/** `allowed-tools` approves in advance, and limits nothing. */
function readSetUp(fields: Field, name: string, reader: FormatReader, pluginRoot: string | undefined): SetUp {
  const names = new ToolNames(TOOLS, reader.services);
  const entriesOf = (field: Field): Entry[] =>
    (names.listIn(field) ?? []).map((text) => parseEntry(text, field, names));
  const approvals = fields.get('allowed-tools');
  const allowed = approvals.lenient(types.names) ? entriesOf(approvals) : [];
  const denied = entriesOf(fields.get('disallowed-tools'));
  const summary = `let /${name} do this without asking: ${allowed.map(({ text }) => text).join(', ')}`;
  const isTrusted = allowed.length > 0 && reader.trusts(approvals, summary);
  const layer = [
    ...(isTrusted ? allowed : []).flatMap((entry) => permissionRules(entry, 'allow', reader.environment)),
    ...denied.flatMap((entry) => permissionRules(entry, 'deny', reader.environment)),
  ];
  return {
    format: `/${name}`,
    permissions: layer.length > 0 ? [layer] : [],
    withheld: denied.flatMap(withheldBy),
    hooks: readClaudeHooks(fields.get('hooks'), reader, names, pluginRoot),
  };
}
