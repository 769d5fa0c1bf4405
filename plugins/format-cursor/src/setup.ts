import { join } from 'node:path';
import { commandsIn, FILE_MARKS, toParts, type CommandFolder } from '@troupejs/kit/commands';
import type { Instruction, McpServer, PromptCommand } from '@troupejs/kit/contracts';
import {
  expandEditorVariables,
  MDC_RULES,
  placeIn,
  readAgentsFile,
  readPlainRules,
  readRuleFolder,
  readServer,
} from '@troupejs/kit/formats';
import type { Footprint, FormatReader, Place, SkillFolders } from '@troupejs/kit/formats';

export function foldersOf(reader: FormatReader): Place[] {
  return reader.toolFolders('.cursor', join(reader.environment.home, '.cursor'));
}

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const files = await Promise.all(foldersOf(reader).map((folder) => reader.json(placeIn(folder, 'mcp.json'))));
  const expand = expandEditorVariables(reader.environment);
  return files
    .flatMap((file) => file?.get('mcpServers').entries() ?? [])
    .map((entry) => readServer(reader, entry, { untypedUrl: 'auto', expand }));
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return foldersOf(reader).map(({ path, scope }) => ({
    path: join(path, 'skills'),
    scope: scope === 'user' ? scope : 'project',
  }));
}

export async function readRules(reader: FormatReader): Promise<Instruction[]> {
  const rules = readPlainRules(reader, {
    path: join(reader.environment.projectRoot, '.cursorrules'),
    scope: 'project',
  });
  for (const folder of foldersOf(reader).reverse())
    rules.push(...(await readRuleFolder(reader, placeIn(folder, 'rules'), MDC_RULES)));
  return rules;
}

export async function readRulesIn(reader: FormatReader, folder: Place): Promise<Instruction[]> {
  return [
    ...readAgentsFile(reader, folder),
    ...(await readRuleFolder(reader, placeIn(folder, '.cursor/rules'), MDC_RULES)),
  ];
}

const COMMANDS: CommandFolder = {
  format: 'cursor',
  extension: '.md',
  nameOf: (path) => path.join('/'),
  read: (reader, place) => reader.markdown(place, COMMAND_KEYS),
  prepare: ({ body }, argument) => ({
    parts: toParts(body, { pattern: /\$ARGUMENTS/g, valueOf: () => argument, otherwise: argument }, FILE_MARKS),
  }),
};
const COMMAND_KEYS = { restricting: [], other: ['name', 'description', 'argument-hint'] };

export async function readCommands(reader: FormatReader): Promise<PromptCommand[]> {
  return (
    await Promise.all(foldersOf(reader).map((folder) => commandsIn(reader, placeIn(folder, 'commands'), COMMANDS)))
  ).flat();
}

/** The rest of the user's folder is Cursor's own state. */
const OF_THE_USER = ['hooks.json', 'mcp.json', 'cli-config.json', 'agents', 'commands', 'rules', 'skills'];

export const footprint: Footprint = {
  places: (reader) => [
    ...reader
      .projectFolders()
      .flatMap((folder) => ['.cursor', '.cursorrules', '.cursorignore'].map((name) => join(folder, name)))
      .map((path): Place => ({ path, scope: 'project' })),
    ...OF_THE_USER.map((name): Place => ({ path: join(reader.environment.home, '.cursor', name), scope: 'user' })),
  ],
  keys: {
    version: 'setting',
    'hooks.*': 'hook',
    'permissions.allow': 'permissions',
    'permissions.deny': 'permissions',
  },
  unused: { '*/.cursor/rules/*.md': 'Cursor reads only the rules that end in .mdc. Rename it.' },
};
