#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { troupeFolder } from '@troupejs/kit/files';
import { CodeCache } from './code-cache.ts';

/** The file name of the bundle's first chunk. It holds a hash of the whole build. */
declare const MAIN_CHUNK: string;

/** Runs a chunk once, and gives its exports. `outside` is its `require` for all but the chunks beside it. */
export type RequireChunk = (path: string, outside: (specifier: string) => unknown) => unknown;

const { env } = process;
// Compiled code is code, so it is kept in the folder that no agent may write to.
const store = join(troupeFolder('state', { env, home: env.HOME || homedir() }), 'compiled');
const cache = new CodeCache(env.NODE_DISABLE_COMPILE_CACHE ? undefined : store, MAIN_CHUNK);
const loaded = new Map<string, { exports: unknown }>();

/** Node 20's own `require` compiles each chunk afresh at every start. */
const requireChunk: RequireChunk = (path, outside) => {
  const known = loaded.get(path);
  if (known) return known.exports;

  const [module, folder] = [{ exports: {} }, dirname(path)];
  loaded.set(path, module);
  const scope = {
    exports: module.exports,
    require: (specifier: string) =>
      specifier.startsWith('./') ? requireChunk(folder + specifier.slice('.'.length), outside) : outside(specifier),
    module,
    __filename: path,
    __dirname: folder,
    importModule,
    launcherRequire: requireChunk,
  };
  const source = `(function (${Object.keys(scope).join()}) {${readFileSync(path, 'latin1')}\n})`;
  (cache.compile(path, source).runInThisContext() as (...values: unknown[]) => void)(...Object.values(scope));
  return module.exports;
};

/** Code from a cache cannot use `import()`, so the build puts this in its place. */
function importModule(specifier: string, options?: ImportCallOptions): Promise<unknown> {
  return import(specifier, options);
}

process.on('exit', () => cache.save());
requireChunk(join(import.meta.dirname, MAIN_CHUNK), createRequire(import.meta.filename));
