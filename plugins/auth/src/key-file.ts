import { join } from 'node:path';
import { TroupeError, type Environment } from '@troupejs/core';
import type { KeyStore } from '@troupejs/kit/contracts';
import { PrivateFile, troupeFolder } from '@troupejs/kit/files';

/** Keys by provider, in the state folder, which file tools cannot open. */
export class KeyFile implements KeyStore {
  readonly file: PrivateFile<string>;

  constructor(environment: Environment) {
    const path = join(troupeFolder('state', environment), 'keys.json');
    this.file = new PrivateFile(path, (entry) => typeof entry === 'string');
  }

  get(provider: string): string | undefined {
    return this.file.entries().get(provider);
  }

  async set(provider: string, typed: string): Promise<void> {
    const key = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
    if (!/^[!-~]+$/.test(key)) {
      const problem = key
        ? 'That is not a key: it holds a space, a line break or an unusual character'
        : 'No key was given';
      throw new TroupeError('bad-key', `${problem}. Nothing was stored. Copy the key alone, and try again.`);
    }
    await this.file.set(provider, key);
  }

  /** A broken file is reported where a key is needed. Masking must go on without it, to print that very report. */
  values(): readonly string[] {
    try {
      return [...this.file.entries().values()];
    } catch {
      return [];
    }
  }
}
