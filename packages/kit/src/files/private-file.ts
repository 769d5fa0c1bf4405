import { TroupeError } from '@troupejs/core';
import { whileClaimed } from './claim.ts';
import { readTextFile } from './read.ts';
import { writeAtomically } from './write.ts';

const VERSION = 1;

/** Credentials by name, in a versioned JSON file that only the user can read. */
export class PrivateFile<Entry> {
  private cached: ReadonlyMap<string, Entry> | undefined;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly path: string,
    private readonly isEntry: (entry: unknown) => boolean,
  ) {}

  /** Read once. Throws a `TroupeError` for a file that is damaged, or from a later version. */
  entries(): ReadonlyMap<string, Entry> {
    return (this.cached ??= this.read());
  }

  /** For an entry that another process may have changed. */
  current(name: string): Entry | undefined {
    return (this.cached = this.read()).get(name);
  }

  /** `undefined` removes the entry. The file is read afresh, to keep what another process has stored meanwhile. */
  set(name: string, entry: Entry | undefined): Promise<void> {
    const write = async (): Promise<void> => {
      const entries = this.read();
      if (entry === undefined) entries.delete(name);
      else entries.set(name, entry);
      const text = JSON.stringify({ version: VERSION, entries: Object.fromEntries(entries) }, null, 2);
      await writeAtomically(this.path, `${text}\n`, { private: true });
      this.cached = entries;
    };
    const written = this.writing.then(() => whileClaimed(this.path, write));
    this.writing = written.catch(() => undefined);
    return written;
  }

  private read(): Map<string, Entry> {
    const text = readTextFile(this.path);
    if (!text?.trim()) return new Map();
    const { version, entries } = parse(text) ?? {};
    if (typeof version === 'number' && version > VERSION) {
      throw new TroupeError(
        'newer-format',
        `${this.path} was written by a later version of Troupe. Upgrade to use it.`,
      );
    }
    if (version !== VERSION || !entries || typeof entries !== 'object' || !Object.values(entries).every(this.isEntry)) {
      throw new TroupeError('damaged-file', `${this.path} is damaged. Delete it, and log in again.`);
    }
    return new Map(Object.entries(entries));
  }
}

/** The parser's own message is dropped, because it quotes the text. */
function parse(text: string): { version?: unknown; entries?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
