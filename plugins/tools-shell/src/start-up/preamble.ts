import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Run } from '@troupejs/core';
import { secretVariables } from '@troupejs/kit/contracts';
import { isProjects } from '@troupejs/kit/files';
import { shellQuote } from '@troupejs/kit/process';
import { NON_INTERACTIVE, shellEnvironment, type Shell } from '../user-shell.ts';

/** A shell's environment before and after its start-up files, and its variables and functions afterwards. */
export interface Report {
  readonly before: ReadonlyMap<string, string>;
  readonly exported: ReadonlyMap<string, string>;
  readonly variables: ReadonlyMap<string, string>;
  /** The definitions of those that shadow no program and nothing of the shell's own. */
  readonly functions: readonly string[];
}

export const NOTHING_SET: Report = { before: new Map(), exported: new Map(), variables: new Map(), functions: [] };

/** What steers a shell, or belongs to the one that reported. */
const SHELLS_OWN =
  /^(_|PWD|OLDPWD|SHLVL|SHELLOPTS|BASHOPTS|BASH_ENV|ENV|IFS|CDPATH|GLOBIGNORE|POSIXLY_CORRECT|PS\d|PROMPT.*|troupe_.*)$/;
/** A shell calls these by itself. */
const HOOKS = /^(troupe_|command_not_found_handle|TRAP|(chpwd|periodic|precmd|preexec|zshexit) )/;
const ACTIVE_ENVIRONMENT = ['VIRTUAL_ENV', 'CONDA_PREFIX', 'CONDA_DEFAULT_ENV'];

export function preambleOf({ before, exported, variables, functions }: Report, shell: Shell, run: Run): string {
  const given = shellEnvironment(run);
  const settled = new Set([
    'PATH',
    ...Object.keys({ ...NON_INTERACTIVE, ...run.agent.shellEnv }),
    ...ACTIVE_ENVIRONMENT.filter((name) => given[name]),
    ...secretVariables(run.services),
  ]);
  const isTaken = (name: string): boolean =>
    /^[A-Za-z_]\w*$/.test(name) && !SHELLS_OWN.test(name) && !settled.has(name);
  const kept = functions.filter((definition) => !HOOKS.test(definition));
  const mentioned = new Set(kept.join('\n').match(/(?<=\$\{?)\w+/g));

  return [
    ...[...before.keys()].filter((name) => isTaken(name) && !exported.has(name)).map((name) => `unset ${name}`),
    ...[...exported]
      .filter(([name, value]) => isTaken(name) && before.get(name) !== value)
      .map(([name, value]) => `export ${name}=${shellQuote(value)}`),
    // A function does not work without the variables that it reads. Those that the new shell has are its own.
    ...[...variables]
      .filter(
        ([name]) => isTaken(name) && mentioned.has(name) && !exported.has(name) && !/^(BASH|ZSH|COMP)_/.test(name),
      )
      .map(([name, value]) => `[ -n "\${${name}+set}" ] || ${name}=${shellQuote(value)}`),
    `export PATH=${shellQuote(mergedPath(given.PATH, exported.get('PATH'), run))}`,
    ...defined(kept, shell),
  ].join('\n');
}

/** One by one, so that a definition which does not parse costs only itself. */
function defined(functions: readonly string[], { kind }: Shell): string[] {
  if (kind === 'zsh') return functions.map((definition) => `emulate zsh -c ${shellQuote(definition)}`);
  if (functions.length === 0) return [];
  return ['shopt -s extglob', ...functions.map((definition) => `eval ${shellQuote(definition)}`), 'shopt -u extglob'];
}

/** The start-up files may add folders, but neither drop nor reorder those that Troupe was started with. */
function mergedPath(given = '', after = given, run: Run): string {
  const [inherited, wanted] = [given, after].map((path) => [...new Set(path.split(':').filter(Boolean))]) as [
    string[],
    string[],
  ];
  const lost = inherited.filter((folder) => !wanted.includes(folder));
  const inOrder = inherited.filter((folder) => wanted.includes(folder));
  const merged = wanted.map((folder) => (inherited.includes(folder) && inOrder.shift()) || folder);
  return [...new Set([...inherited.filter((folder) => isActive(folder, run)), ...lost, ...merged])].join(':');
}

function isActive(folder: string, { services: { environment } }: Run): boolean {
  const isNamed = ACTIVE_ENVIRONMENT.some((name) => environment.env[name] === dirname(folder));
  return (
    isNamed ||
    existsSync(join(folder, '../pyvenv.cfg')) ||
    (folder === environment.env.PATH?.split(':')[0] && isProjects(folder, environment))
  );
}
