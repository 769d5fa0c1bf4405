import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '@troupejs/core';
import type { RequireChunk } from '../launcher/index.ts';
import { VERSION } from '../version.ts';
import { OPTIONAL } from './first-party.ts';
import { importPlugin } from './import-plugin.ts';
import { LENT } from './lent.ts';

const SCOPE = '@troupejs';

/** Only where this code runs as a chunk of the launcher. */
declare const launcherRequire: RequireChunk | undefined;

/** The first-party plugins that are installed beside the runner. */
export async function installedPlugins(): Promise<Plugin[]> {
  const require = createRequire(import.meta.url);
  const bundles = foldersOf(OPTIONAL, require).map(bundleIn);
  // Plugins know each other by identity, so either all come from their bundles or none does.
  if (bundles.length > 0 && bundles.every((load) => load !== undefined)) return bundles.map((load) => load());

  const found = OPTIONAL.flatMap((name) => {
    try {
      return [importPlugin(name, pathToFileURL(require.resolve(name)).href)];
    } catch {
      return [];
    }
  });
  return Promise.all(found);
}

/** Of those packages that are there. Node's own search takes a millisecond to find that one is not. */
function foldersOf(names: readonly string[], require: NodeJS.Require): string[] {
  const places = require.resolve.paths(SCOPE)?.filter((place) => existsSync(join(place, SCOPE))) ?? [];
  return names.flatMap((name) => places.map((place) => `${place}/${name}`).find(existsSync) ?? []);
}

/** A plugin's bundle starts far sooner than its modules, and fits only the runner of its own version. */
function bundleIn(folder: string): (() => Plugin) | undefined {
  const manifest = join(realpathSync.native(folder), 'bundle/package.json');
  if (typeof launcherRequire !== 'function' || !existsSync(manifest)) return undefined;
  const { version, main } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string; main: string };
  if (version !== VERSION) return undefined;
  const require = createRequire(manifest);
  // One plugin imports another only to bring it, and to a chunk the default export is the whole module.
  const brought = (name: string): Plugin => foldersOf([name], require).map(bundleIn)[0]?.() ?? require(name).default;
  const outside = (name: string): unknown => LENT[name] ?? (name.startsWith(`${SCOPE}/`) ? brought : require)(name);
  return () => (launcherRequire(join(manifest, '..', main), outside) as { default: Plugin }).default;
}
