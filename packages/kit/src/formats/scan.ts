import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, type Diagnostic } from '@troupejs/core';
import { inRevision, isMissing, type RevisedProject } from '../files/index.ts';

const MAX_DEPTH = 12;
const MAX_ENTRIES = 50_000;

export interface ScanOptions {
  readonly extension: string;
  readonly recursive: boolean;
  /** Asked before each folder is entered, with its real path. */
  mayEnter(path: string, realPath: string): boolean;
}

export interface Scan {
  /** Whatever bears the extension and is not a folder. */
  readonly paths: string[];
  /** Those of the paths that are links. */
  readonly links: ReadonlySet<string>;
  readonly folders: string[];
  readonly problems: Diagnostic[];
}

/** Lists are sorted by path. It opens nothing, and enters no folder twice. */
export function scanFolder(root: string, project: RevisedProject, options: ScanOptions): Scan {
  const folders: string[] = [];
  const links = new Set<string>();
  const paths: string[] = [];
  const problems: Diagnostic[] = [];
  const entered = new Set<string>();
  let seen = 0;

  const visit = (folder: string, depth: number): void => {
    const source = inRevision(folder, project);
    try {
      if (!statSync(source, { throwIfNoEntry: false })) return;
      const realPath = realpathSync.native(source);
      if (entered.has(realPath) || seen > MAX_ENTRIES || !options.mayEnter(folder, realPath)) return;
      entered.add(realPath);
      const entries = readdirSync(source, { withFileTypes: true });
      seen += entries.length;
      if (depth > MAX_DEPTH || seen > MAX_ENTRIES) {
        throw new Error(`a search ends after ${MAX_DEPTH} levels or ${MAX_ENTRIES} entries. Move other files out.`);
      }
      // Editors and archivers leave hidden copies beside a file, such as `.#name.md` and `._name.md`.
      for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
        const path = join(folder, entry.name);
        if (entry.isSymbolicLink()) links.add(path);
        if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToFolder(join(source, entry.name)))) {
          folders.push(path);
          if (options.recursive) visit(path, depth + 1);
        } else if (entry.name.toLowerCase().endsWith(options.extension)) paths.push(path);
      }
    } catch (error) {
      const message = `This folder was not searched: ${messageOf(error)}`;
      if (!isMissing(error)) problems.push({ severity: 'error', code: 'unreadable-folder', path: folder, message });
    }
  };
  visit(root, 0);
  return { paths: paths.sort(), links, folders: folders.sort(), problems };
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}
