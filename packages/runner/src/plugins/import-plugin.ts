import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf, TroupeError, type Plugin } from '@troupejs/core';
import { inRevision, resolvePath, type RevisedProject } from '@troupejs/kit/files';

/** The entry file of a plugin: a path from `folder`, or a package beside the runner or else reachable from there. */
export async function locatePlugin(
  specifier: string,
  folder: string,
  project: RevisedProject,
): Promise<string | undefined> {
  const { moduleResolve } = await import('import-meta-resolve');
  const resolveFrom = (name: string, parent: URL): string | undefined => {
    try {
      return fileURLToPath(moduleResolve(name, parent, new Set(['node', 'import'])));
    } catch {
      return undefined;
    }
  };
  const asPath = inRevision(resolvePath(specifier, folder, project.home), project);
  const isPath = /^[./~]/.test(specifier) || (/\.[mc]?js$/.test(specifier) && existsSync(asPath));
  if (!isPath) {
    return (
      resolveFrom(specifier, new URL(import.meta.url)) ??
      resolveFrom(specifier, pathToFileURL(join(inRevision(folder, project), '/')))
    );
  }
  const manifest = pathToFileURL(join(asPath, 'package.json'));
  if (!existsSync(manifest)) return existsSync(asPath) ? asPath : undefined;
  const { name, main = 'index.js' } = (await import(manifest.href, { with: { type: 'json' } })).default;
  return resolveFrom(name, manifest) ?? join(asPath, main);
}

export async function importPlugin(specifier: string, url: string): Promise<Plugin> {
  const fault = (problem: string, cause?: unknown): TroupeError =>
    new TroupeError('bad-plugin', `The plugin "${specifier}" ${problem}`, { cause });
  const { default: plugin }: { default?: Partial<Plugin> } = await import(url).catch((cause: unknown) => {
    throw fault(`failed to load: ${messageOf(cause)}. Mend it, or remove it.`, cause);
  });
  if (typeof plugin?.name === 'string' && typeof plugin.setup === 'function') return plugin as Plugin;
  throw fault('must have a default export of the form { name, apiVersion, setup }.');
}
