#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { troupeFolder } from '@troupejs/kit/files';
import { CodeCache } from './code-cache.ts';

/** The file name of the bundle's first chunk. It holds a hash of the whole build. */
declare const MAIN_CHUNK: string;

const { env } = process;
// Compiled code is code, so it is kept in the folder that no agent may write to.
const store = join(troupeFolder('state', { env, home: env.HOME || homedir() }), 'compiled');
const cache = new CodeCache(env.NODE_DISABLE_COMPILE_CACHE ? undefined : store, MAIN_CHUNK);
const requireOutside = createRequire(import.meta.filename);
const loaded = new Map<string, { exports: unknown }>();

/** `require` for the bundle's chunks. Node 20's own compiles each of them afresh at every start. */
function requireChunk(specifier: string): unknown {
  if (!specifier.startsWith('./')) return requireOutside(specifier);
  const known = loaded.get(specifier);
  if (known) return known.exports;

  const [module, folder] = [{ exports: {} }, import.meta.dirname];
  const path = join(folder, specifier);
  loaded.set(specifier, module);
  const scope = {
    exports: module.exports,
    require: requireChunk,
    module,
    __filename: path,
    __dirname: folder,
    importModule,
  };
  const source = `(function (${Object.keys(scope).join()}) {${readFileSync(path, 'latin1')}\n})`;
  (cache.compile(path, source).runInThisContext() as (...values: unknown[]) => void)(...Object.values(scope));
  return module.exports;
}

/** Code from a cache cannot use `import()`, so the build puts this in its place. */
function importModule(specifier: string, options?: ImportCallOptions): Promise<unknown> {
  return import(specifier, options);
}

process.on('exit', () => cache.save());
requireChunk(`./${MAIN_CHUNK}`);
