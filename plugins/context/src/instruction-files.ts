import { join } from 'node:path';
import type { Environment } from '@troupejs/core';
import { foldersUpToRoot, readTextFile, troupeFolder, UnreadableFile } from '@troupejs/kit/files';

const NAMES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const LARGEST_FILE = 256 * 1024;
const DEEPEST_INCLUDE = 5;
const INCLUDE = /^@(\S+\.\w+)[ \t]*$/gm;

export interface InstructionFile {
  readonly path: string;
  readonly text: string;
}

export interface InstructionReader {
  readonly environment: Environment;
  /** Whether the agent may read a file that another one includes. */
  readonly mayRead: (path: string) => Promise<boolean>;
  readonly warn: (message: string) => void;
}

/** The user's instructions, then the project's from its root down to the working folder, so that the nearest is last. */
export async function readInstructionFiles({
  environment,
  mayRead,
  warn,
}: InstructionReader): Promise<InstructionFile[]> {
  const files = new Map<string, InstructionFile>();
  const add = async (path: string, within: string | undefined, depth: number): Promise<void> => {
    try {
      const text = readTextFile(path, { maxBytes: LARGEST_FILE, within })?.replaceAll('\r\n', '\n').trim();
      // Keyed by text, since one of these files is often a link to the other or a copy of it.
      if (!text || files.has(text)) return;
      if (within !== undefined && !(await mayRead(path)))
        throw new UnreadableFile(path, 'a rule keeps it from this agent.');
      files.set(text, { path, text });
      if (depth === DEEPEST_INCLUDE) return;
      for (const [, included = ''] of text.matchAll(INCLUDE)) await add(join(path, '..', included), within, depth + 1);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      warn(`Instructions were left out: ${error.message}`);
    }
  };

  await add(join(troupeFolder('config', environment), 'AGENTS.md'), undefined, 0);
  for (const folder of foldersUpToRoot(environment).reverse()) {
    for (const name of NAMES) await add(join(folder, name), environment.projectRoot, 0);
  }
  return [...files.values()];
}
