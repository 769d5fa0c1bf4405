import { join } from 'node:path';
import { commandsIn, toParts, type CommandFolder } from '@troupejs/kit/commands';
import type { Instruction, McpServer, PromptCommand } from '@troupejs/kit/contracts';
import { expandEditorVariables, placeIn, readGlobs, readRuleFolder, readServer, types } from '@troupejs/kit/formats';
import type { Field, Footprint, FormatReader, Place, RuleSyntax, SkillFolders } from '@troupejs/kit/formats';

/** The project's, nearest first, and then the user's. */
export function foldersOf(reader: FormatReader): Place[] {
  return reader.toolFolders('.kiro', join(reader.environment.home, '.kiro'));
}

export function ignoreFiles(reader: FormatReader): Place[] {
  return reader.projectFolders().map((folder) => ({ path: join(folder, '.kiroignore'), scope: 'project' }));
}

export async function readServers(reader: FormatReader): Promise<McpServer[]> {
  const files = await Promise.all(foldersOf(reader).map((folder) => reader.json(placeIn(folder, 'settings/mcp.json'))));
  return files.flatMap((file) => file?.get('mcpServers').entries() ?? []).map((entry) => readEntry(entry, reader));
}

export function readEntry(field: Field, reader: FormatReader): McpServer {
  const entry = field.apart();
  const excludeTools = entry.get('disabledTools').strict(types.names);
  const server = readServer(reader, entry, { untypedUrl: 'auto', expand: expandEditorVariables(reader.environment) });
  return { ...server, excludeTools, callTimeoutMs: entry.get('timeout').lenient(types.count) };
}

export function skillFolders(reader: FormatReader): SkillFolders {
  return foldersOf(reader).map(({ path, scope }) => ({
    path: join(path, 'skills'),
    scope: scope === 'user' ? scope : 'project',
  }));
}

const STEERING: RuleSyntax = {
  extension: '.md',
  keys: { restricting: [], other: ['inclusion', 'fileMatchPattern', 'name', 'description'] },
  waits: /^inclusion: fileMatch\s*$/m,
  appliesTo(fields) {
    const inclusion = fields.get('inclusion').lenient(types.oneOf('always', 'fileMatch', 'manual', 'auto')) ?? 'always';
    if (inclusion === 'always') return inclusion;
    return inclusion === 'fileMatch' ? readGlobs(fields.get('fileMatchPattern')) : undefined;
  },
};

export async function readSteering(reader: FormatReader): Promise<Instruction[]> {
  const folders = foldersOf(reader).reverse();
  return (
    await Promise.all(folders.map((folder) => readRuleFolder(reader, placeIn(folder, 'steering'), STEERING)))
  ).flat();
}

const PROMPT_KEYS = { restricting: [], other: ['description', 'argument-hint'] };
const PROMPTS: CommandFolder = {
  format: 'kiro',
  extension: '.md',
  nameOf: (path) => path.join('/'),
  read: (reader, place) => reader.markdown(place, PROMPT_KEYS),
  prepare: ({ body }, argument) => ({
    parts: toParts(body, { pattern: /\$ARGUMENTS|\$\{@\}/g, valueOf: () => argument, otherwise: argument }),
  }),
};

export async function readCommands(reader: FormatReader): Promise<PromptCommand[]> {
  return (
    await Promise.all(foldersOf(reader).map((folder) => commandsIn(reader, placeIn(folder, 'prompts'), PROMPTS)))
  ).flat();
}

/** The rest is Kiro's own state, or the specifications that it writes. */
const PARTS = ['agents', 'steering', 'prompts', 'skills', 'hooks', 'settings'];

export const footprint: Footprint = {
  places: (reader) => [
    ...foldersOf(reader).flatMap((folder) => PARTS.map((name) => placeIn(folder, name))),
    ...ignoreFiles(reader),
  ],
};
