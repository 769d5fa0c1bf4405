import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The folder of each package of this repository. */
export function packageFolders() {
  return ['packages', 'plugins'].flatMap((group) =>
    readdirSync(join(ROOT, group)).map((name) => ({ name, folder: join(ROOT, group, name) })),
  );
}

/** Makes the built packages, and these dependencies of the repository, importable from `folder` without installing. */
export function linkPackages(folder: string, ...dependencies: string[]) {
  const links = [
    ...packageFolders().map((each) => [`@troupejs/${each.name}`, each.folder]),
    ...dependencies.map((name) => [name, join(ROOT, 'node_modules', name)]),
  ];
  for (const [name, target] of links) {
    mkdirSync(join(folder, 'node_modules', name, '..'), { recursive: true });
    symlinkSync(target, join(folder, 'node_modules', name));
  }
}
