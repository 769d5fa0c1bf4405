import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { Runtime } from '@troupejs/core';
import { inventorySlot, runtimeFactorySlot } from '@troupejs/kit/contracts';
import { isMissing, withScratch } from '@troupejs/kit/files';
import { configuredServers } from '@troupejs/kit/powers';

/** Opens the set-up as it would be with this text in the file. It is closed for the caller. */
export type Preview = (text: string) => Promise<Runtime>;

/** Copies of the files that define the agents, in which one can be changed and read back before the real one is touched. */
export async function withMirrors<T>(real: Runtime, file: string, work: (preview: Preview) => Promise<T>): Promise<T> {
  const { projectRoot, cwd, home, env } = real.environment;
  const paths = await setUpFiles(real);
  const opened: Runtime[] = [];
  return withScratch(async ({ root }) => {
    const preview: Preview = async (text) => {
      const mirrored = (path: string): string => join(root, String(opened.length), path);
      await Promise.all([cwd, home, dirname(file)].map((folder) => mkdir(mirrored(folder), { recursive: true })));
      for (const path of paths.filter((each) => each !== file)) await copy(path, mirrored(path));
      await writeFile(mirrored(file), text);
      // Variables such as CODEX_HOME move a format's folder. No other is passed on, so no file can expand a secret.
      const folders = Object.entries({ ...env, HOME: home }).filter(([, value]) => isAbsolute(value ?? ''));
      const runtime = await real.get(runtimeFactorySlot)({
        projectRoot: mirrored(projectRoot),
        env: Object.fromEntries(folders.map(([name, value]) => [name, mirrored(value)])),
        trust: 'preview',
      });
      opened.push(runtime);
      return runtime;
    };
    return work(preview).finally(() => Promise.all(opened.map((runtime) => runtime.close())));
  });
}

async function setUpFiles(runtime: Runtime): Promise<string[]> {
  const inventories = await Promise.all(runtime.all(inventorySlot).map((inventory) => inventory.list()));
  const { entries } = await runtime.agents.latest();
  const read = inventories.flatMap(({ items }) => items).filter(({ kind }) => kind !== 'file');
  const { servers } = await configuredServers(runtime);
  const places = [...read, ...entries.map(({ agent }) => agent.source), ...servers.map(({ origin }) => origin)];
  const paths = places.flatMap((place) => place?.path ?? []);
  return [...new Set(paths)].filter((path) => isAbsolute(path));
}

async function copy(from: string, to: string): Promise<void> {
  try {
    await cp(from, to, { dereference: true, recursive: true });
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}
