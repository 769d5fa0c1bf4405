import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, TroupeError } from '@troupejs/core';
import { encodingOf, errorCode, isMissing } from '@troupejs/kit/files';

const EXTENSIONS = ['.json', '.jsonc', '.yaml', '.yml', '.js', '.mjs', '.cjs'];
const UNREAD = /\.([mc]?ts|json5|toml)$/;
const withExtensions = (...stems: string[]): string[] => stems.flatMap((stem) => EXTENSIONS.map((end) => stem + end));

export const PROJECT_FILES = ['.trouperc', ...withExtensions('troupe.config', '.trouperc'), 'package.json'];
export const USER_FILES = ['.trouperc', ...withExtensions('config', 'troupe.config', '.trouperc')];

/** The configuration file of the nearest folder that has one. Most runs have none, and then load no parser. */
export function findConfigFile(folders: readonly string[], names: readonly string[]): string | undefined {
  for (const folder of folders) {
    const entries = entriesOf(folder);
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
    if (found && !existsSync(found)) throw unreadable(found, 'it is a link that leads nowhere');
    if (found) return found;
  }
  return undefined;
}

function unreadable(path: string, cause: string): TroupeError {
  const message = `${path} may hold Troupe's configuration and its limits, but cannot be read: ${cause}. Mend it, or remove it.`;
  return new TroupeError('bad-config', message);
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // Above these two, it is a home folder that is absent or another user's, as in many containers.
    const nearest = [folder, dirname(folder)].find(isThere);
    if (nearest === undefined || (isMissing(error) && existsSync(nearest))) return [];
    throw unreadable(
      nearest,
      isMissing(error) ? 'it is a link that leads nowhere' : (errorCode(error) ?? messageOf(error)),
    );
  }
}

function isThere(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** A package.json is looked into whatever its size or encoding. If it is ours, loading it says what is wrong with it. */
function holdsConfig(path: string): boolean {
  if (!path.endsWith('package.json')) return true;
  let bytes: Buffer;
  try {
    if (!statSync(path).isFile()) return false;
    bytes = readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return false;
    throw unreadable(path, errorCode(error) ?? messageOf(error));
  }
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  try {
    return text.includes('"troupe"') && Object.hasOwn(JSON.parse(text) ?? {}, 'troupe');
  } catch {
    // A broken package.json may be just what the agent is here to mend. It is ours only if it looks so.
    return /"troupe"\s*:\s*\{/.test(text);
  }
}
