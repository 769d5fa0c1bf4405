import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Awaitable } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';

/** By path: relative to the project, or under `~/` for the home folder. Anything but text or bytes is saved as JSON. */
export type Files = Readonly<Record<string, string | Uint8Array | object>>;

/** A project and a home folder, side by side in a new temporary folder. */
export interface Workspace {
  readonly root: string;
  readonly cwd: string;
  readonly home: string;
  path(path: string): string;
  write(files: Files): void;
  read(path: string): string;
  exists(path: string): boolean;
}

const releases: (() => Awaitable<void>)[] = [];

export function onCleanUp(release: () => Awaitable<void>): void {
  releases.push(release);
}

/** Closes every runtime and removes every workspace made so far. Call it after each test. */
export async function cleanUp(): Promise<void> {
  for (const release of releases.splice(0).reverse()) await release();
}

export function createWorkspace(files: Files = {}): Workspace {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'troupe-test-')));
  const [cwd, home] = [join(root, 'project'), join(root, 'home')];
  for (const folder of [cwd, home]) mkdirSync(folder);
  onCleanUp(() => rmSync(root, { recursive: true, force: true }));

  const path = (given: string): string => resolvePath(given, cwd, home);
  const write = (added: Files): void => {
    for (const [name, content] of Object.entries(added)) {
      const isRaw = typeof content === 'string' || ArrayBuffer.isView(content);
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), isRaw ? (content as string | Uint8Array) : JSON.stringify(content, null, 2));
    }
  };
  write(files);
  const read = (given: string): string => readFileSync(path(given), 'utf8');
  return { root, cwd, home, path, write, read, exists: (given) => existsSync(path(given)) };
}
