import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, TroupeError, type Services } from '@troupejs/core';
import { environmentWithoutSecrets } from '../contracts/index.ts';
import { findProgram } from '../files/index.ts';

/** Runs git and gives its output. Throws a `TroupeError` with git's own complaint. */
export type Git = (...args: string[]) => Promise<string>;

const SILENCED = { 'core.hooksPath': '/dev/null', 'core.fsmonitor': 'false', 'submodule.recurse': 'false' };
const HAS_FILTERS = 97;

/**
 * Runs git, or prints the names of its settings if the repository has filters. A shell does both steps, so that at the
 * start of a run, when this process is busy, the second need not wait for it.
 */
const UNLESS_FILTERED = `
names=$("$0" config --list --show-scope --name-only) || exit
case $names in
  *local?filter.* | *worktree?filter.*) printf '%s\\n' "$names"; exit ${HAS_FILTERS} ;;
esac
exec "$0" "$@"`;

/** git for Troupe's own use in `cwd`, with the hooks, monitors and filters that the repository configures switched off. */
export async function gitIn(
  cwd: string,
  services: Services,
  variables: Readonly<Record<string, string>> = {},
): Promise<Git> {
  const program = findProgram('git', services.environment);
  if (!program) throw new TroupeError('no-git', 'git is not on the PATH. Install it.');
  const run = async (file: string, args: string[], settings: Readonly<Record<string, string>>): Promise<string> => {
    const env = {
      ...environmentWithoutSecrets(services),
      ...variables,
      ...asVariables(settings),
      GIT_NO_LAZY_FETCH: '1',
    };
    return (await promisify(execFile)(file, args, { cwd, env, maxBuffer: 256 * 1024 * 1024 })).stdout;
  };
  let settled: Readonly<Record<string, string>> | undefined;
  const withoutFilters = async (args: string[]): Promise<string> => {
    if (settled) return run(program, args, settled);
    try {
      const output = await run('/bin/sh', ['-c', UNLESS_FILTERED, program, ...args], SILENCED);
      settled = SILENCED;
      return output;
    } catch (error) {
      const { code, stdout } = error as { code?: number; stdout: string };
      if (code !== HAS_FILTERS) throw error;
      const filters = [...stdout.matchAll(/^(?:local|worktree)\t(filter\..*)$/gm)].map(([, name]) => [name, '']);
      const settings = { ...SILENCED, ...(Object.fromEntries(filters) as Record<string, string>) };
      settled = settings;
      return run(program, args, settings);
    }
  };
  return (...args) =>
    withoutFilters(args).catch((cause: Error & { stderr?: string; code?: unknown }) => {
      const said =
        cause.stderr?.trim() || (typeof cause.code === 'number' ? `exit code ${cause.code}` : messageOf(cause));
      const complaint = said.replace(/^fatal: /, '').replace(/\.?$/, '.');
      throw new TroupeError('git-failed', `git ${args[0]} failed in ${cwd}: ${complaint}`, { cause });
    });
}

/** Unlike `-c`, these cannot misread a name that holds `=`. */
function asVariables(settings: Readonly<Record<string, string>>): Record<string, string> {
  const pairs = Object.entries(settings).flatMap(([name, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, name],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(pairs.length / 2) };
}
