import { statSync } from 'node:fs';
import { atTop, type Catalog, type Environment } from '@troupejs/core';
import type { Hook } from '../contracts/index.ts';
import { inRevision, resolvePath } from '../files/index.ts';

/** Each format has a variable of this form for the project's root. */
export const PROJECT_VARIABLE = /\$\{?\w+_PROJECT_DIR\}?|\$\(git rev-parse --show-toplevel\)/g;

/** The files that the commands of all the hooks name, each with one hook that names it. */
export function hookScripts({ entries }: Catalog, environment: Environment): Map<string, Hook> {
  const agents = entries.flatMap((entry) => (entry.status === 'rejected' ? [] : atTop(entry.agent)));
  const hooks = new Set(
    agents.flatMap((agent) => [agent, ...(agent.boundBy ?? [])].flatMap((each) => each.hooks ?? [])),
  );
  return new Map([...hooks].flatMap((hook) => filesNamedBy(hook, environment).map((path) => [path, hook] as const)));
}

function filesNamedBy({ action }: Hook, environment: Environment): string[] {
  const { projectRoot, home } = environment;
  if (action.type !== 'command') return [];
  const inProject = action.command.replace(PROJECT_VARIABLE, '\0');
  const words = inProject.match(/(?:"[^"]*"|'[^']*'|[^\s"';|&<>()])+/g) ?? [];
  return words
    .map((word) =>
      word
        .replace(/["']/g, '')
        .replaceAll('\0', projectRoot)
        .replace(/^\$\{?HOME\}?/, home),
    )
    .map((word) => resolvePath(word, action.cwd ?? projectRoot, home))
    .filter((path) => isFile(inRevision(path, environment)));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // Most words are no path at all.
    return false;
  }
}
