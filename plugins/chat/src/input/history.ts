import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { TroupeError, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { readTextFile, troupeFolder, whileClaimed, writeAtomically } from '@troupejs/kit/files';

const VERSION = 1;
const MOST_ENTRIES = 100;
const LONGEST_ENTRY = 10_000;

/** What the user has typed in this project, oldest first. */
export class History {
  private readonly path: string;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly services: Services) {
    const name = createHash('sha256').update(services.environment.projectRoot).digest('hex').slice(0, 16);
    this.path = join(troupeFolder('state', services.environment), 'history', `${name}.json`);
  }

  read(): string[] {
    const text = readTextFile(this.path, { maxBytes: 8 * 1024 * 1024 });
    if (text === undefined) return [];
    const { version, entries } = parse(text) ?? {};
    if (version === VERSION && Array.isArray(entries)) return entries.map(String);
    throw new TroupeError(
      'bad-history',
      `${this.path} is damaged, or from a later Troupe. Delete it to keep a history.`,
    );
  }

  /** Reads the file afresh, to keep what another chat has added. */
  add(entry: string): Promise<void> {
    const write = async (): Promise<void> => {
      if (entry.length > LONGEST_ENTRY) return;
      const masked = maskSecrets(this.services, entry);
      const entries = [...this.read().filter((each) => each !== masked), masked].slice(-MOST_ENTRIES);
      await writeAtomically(this.path, `${JSON.stringify({ version: VERSION, entries })}\n`, { private: true });
    };
    const written = this.writing.then(() => whileClaimed(this.path, write));
    this.writing = written.catch(() => undefined);
    return written;
  }
}

function parse(text: string): { version?: unknown; entries?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
