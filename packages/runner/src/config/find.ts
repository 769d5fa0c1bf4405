import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TroupeError } from '@troupejs/core';
import { readTextFile, UnreadableFile } from '@troupejs/kit/files';

const EXTENSIONS = ['.json', '.jsonc', '.yaml', '.yml', '.js', '.mjs', '.cjs'];
const UNREAD = /\.([mc]?ts|json5|toml)$/;
const withExtensions = (...stems: string[]): string[] => stems.flatMap((stem) => EXTENSIONS.map((end) => stem + end));

export const PROJECT_FILES = ['.trouperc', ...withExtensions('troupe.config', '.trouperc'), 'package.json'];
export const USER_FILES = ['.trouperc', ...withExtensions('config', 'troupe.config', '.trouperc')];

/** The configuration file of the nearest folder that has one. Most runs have none, and then load no parser. */
export function findConfigFile(folders: readonly string[], names: readonly string[]): string | undefined {
  for (const folder of folders) {
    const entries = existsSync(folder) ? readdirSync(folder) : [];
    // Passing over such a file would silently drop the limits in it.
    const stray = entries.find(
      (entry) => !names.includes(entry) && names.includes(entry.toLowerCase().replace(UNREAD, '.json')),
    );
    if (stray && !/^package\./i.test(stray)) {
      const message = `${join(folder, stray)} is not read. Give it a lower-case name that ends in one of ${EXTENSIONS.join(' ')}.`;
      throw new TroupeError('bad-config', message);
    }
    const [found, other] = names
      .filter((name) => entries.includes(name))
      .map((name) => join(folder, name))
      .filter(holdsConfig);
    if (other) throw new TroupeError('bad-config', `${found} and ${other} both configure Troupe. Merge them into one.`);
    if (found) return found;
  }
  return undefined;
}

function holdsConfig(path: string): boolean {
  if (!path.endsWith('package.json')) return true;
  let text = '';
  try {
    text = readTextFile(path) ?? '';
    return text.includes('"troupe"') && Object.hasOwn(JSON.parse(text) ?? {}, 'troupe');
  } catch (error) {
    // A broken package.json may be just what the agent is here to mend. It is ours only if it looks so.
    return !(error instanceof UnreadableFile) && /"troupe"\s*:\s*\{/.test(text);
  }
}
