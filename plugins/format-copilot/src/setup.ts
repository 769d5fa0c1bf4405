import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import type { Instruction } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import { globUnder, placeIn, readGlobs, readPlainRules, readRuleFolder } from '@troupejs/kit/formats';
import type { Footprint, FormatReader, Place, RuleSyntax, SkillFolders } from '@troupejs/kit/formats';

export function foldersOf({ projectRoot, env, cwd, home }: Environment): { project: string; user: string } {
  return { project: join(projectRoot, '.github'), user: resolvePath(env.COPILOT_HOME || '~/.copilot', cwd, home) };
}

export function skillFolders({ environment }: FormatReader): SkillFolders {
  return (['project', 'user'] as const).map((scope) => ({
    path: join(foldersOf(environment)[scope], 'skills'),
    scope,
  }));
}

/** The project's, nearest first, and then the user's. */
export function toolFolders(reader: FormatReader): Place[] {
  return reader.toolFolders('.github', foldersOf(reader.environment).user);
}

const INSTRUCTIONS: RuleSyntax = {
  extension: '.instructions.md',
  keys: { restricting: [], other: ['name', 'description', 'applyTo', 'excludeAgent'] },
  waits: globUnder('applyTo'),
  appliesTo: (fields) => readGlobs(fields.get('applyTo')),
  advice: 'Give it "applyTo" or a "description".',
};

export async function readRules(reader: FormatReader): Promise<Instruction[]> {
  const rules: Instruction[] = [];
  for (const folder of toolFolders(reader).reverse()) {
    rules.push(...readPlainRules(reader, placeIn(folder, 'copilot-instructions.md')));
    rules.push(...(await readRuleFolder(reader, placeIn(folder, 'instructions'), INSTRUCTIONS)));
  }
  return rules;
}

/** The rest of `.github` is GitHub's, and the rest of the user's folder is Copilot's own state. */
const PARTS = ['copilot-instructions.md', 'agents', 'chatmodes', 'instructions', 'prompts', 'hooks', 'skills'];

export const footprint: Footprint = {
  places: (reader) => [
    ...toolFolders(reader).flatMap((folder) => PARTS.map((name) => placeIn(folder, name))),
    { path: join(reader.environment.projectRoot, '.vscode/mcp.json'), scope: 'project' },
    { path: join(foldersOf(reader.environment).user, 'mcp-config.json'), scope: 'user' },
  ],
  keys: { version: 'setting', 'hooks.*': 'hook' },
};
