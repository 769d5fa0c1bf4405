import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, TroupeError, type Services } from '@troupejs/core';
import { environmentWithoutSecrets } from '../contracts/index.ts';
import { findProgram } from '../files/index.ts';

/** Runs git and gives its output. Throws a `TroupeError` with git's own complaint. */
export type Git = (...args: string[]) => Promise<string>;

const SILENCED = { 'core.hooksPath': '/dev/null', 'core.fsmonitor': 'false', 'submodule.recurse': 'false' };

/** git for Troupe's own use in `cwd`, with the hooks, monitors and filters that the repository configures switched off. */
export async function gitIn(
  cwd: string,
  services: Services,
  variables: Readonly<Record<string, string>> = {},
): Promise<Git> {
  const program = findProgram('git', services.environment);
  if (!program) throw new TroupeError('no-git', 'git is not on the PATH. Install it.');
  const withSettings = (settings: Readonly<Record<string, string>>): Git => {
    const env = {
      ...environmentWithoutSecrets(services),
      ...variables,
      ...asVariables(settings),
      GIT_NO_LAZY_FETCH: '1',
    };
    return async (...args) => {
      try {
        return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 256 * 1024 * 1024 })).stdout;
      } catch (cause) {
        const said = (cause as { stderr?: string }).stderr?.trim() || messageOf(cause);
        const complaint = said.replace(/^fatal: /, '').replace(/\.?$/, '.');
        throw new TroupeError('git-failed', `git ${args[0]} failed in ${cwd}: ${complaint}`, { cause });
      }
    };
  };
  const names = await withSettings(SILENCED)('config', '--list', '--show-scope', '--name-only');
  const filters = [...names.matchAll(/^(?:local|worktree)\t(filter\..*)$/gm)].map(([, name]) => [name, '']);
  return withSettings({ ...SILENCED, ...Object.fromEntries(filters) });
}

/** Unlike `-c`, these cannot misread a name that holds `=`. */
function asVariables(settings: Readonly<Record<string, string>>): Record<string, string> {
  const pairs = Object.entries(settings).flatMap(([name, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, name],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(pairs.length / 2) };
}
