import { join } from 'node:path';
import type { Instruction } from '@troupejs/kit/contracts';
import { globUnder, placeIn, readGlobs, readPlainRules, readRuleFolder } from '@troupejs/kit/formats';
import type { FormatReader, Place, RuleSyntax } from '@troupejs/kit/formats';
import { userFolder } from './setup.ts';

const SYNTAX: RuleSyntax = {
  extension: '.md',
  keys: { restricting: [], other: ['paths', 'globs', 'description'] },
  waits: globUnder('paths'),
  appliesTo(fields) {
    // `globs` is the key of other tools, and whoever wrote it here meant the same.
    const globs = readGlobs(fields.get('paths', 'globs'));
    return globs.length > 0 ? globs : 'always';
  },
};

/** The user's, then the project's from its root down. The project's own `CLAUDE.md` goes to every agent in any case. */
export async function readRules(reader: FormatReader): Promise<Instruction[]> {
  const user: Place = { path: userFolder(reader), scope: 'user' };
  const rules = readPlainRules(reader, placeIn(user, 'CLAUDE.md'));
  const project = reader.projectFolders().map((folder): Place => ({ path: join(folder, '.claude'), scope: 'project' }));
  for (const folder of [user, ...project.reverse()]) {
    rules.push(...(await readRuleFolder(reader, placeIn(folder, 'rules'), SYNTAX)));
  }
  return rules;
}

export async function readRulesIn(reader: FormatReader, folder: Place): Promise<Instruction[]> {
  const names = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'];
  const files = readPlainRules(reader, ...names.map((name) => placeIn(folder, name)));
  return [...files, ...(await readRuleFolder(reader, placeIn(folder, '.claude/rules'), SYNTAX))];
}
