import { existsSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { Environment, Run } from '@troupejs/core';
import { environmentWithoutSecrets, secretVariables, type Launch } from '@troupejs/kit/contracts';
import { findProgram } from '@troupejs/kit/files';

/** So that no program waits for a person. */
const NON_INTERACTIVE = {
  NONINTERACTIVE: '1',
  CI: '1',
  DEBIAN_FRONTEND: 'noninteractive',
  TERM: 'dumb',
  PAGER: 'cat',
  LESS: 'FRX',
  MANPAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  GIT_PAGER: 'cat',
  npm_config_yes: 'true',
  npm_config_fund: 'false',
  npm_config_audit: 'false',
  TF_IN_AUTOMATION: '1',
  TF_INPUT: '0',
  EDITOR: 'true',
  VISUAL: 'true',
};

/** Printed once the start-up files have run. What comes before it is theirs, and not the command's. */
export const READY = '\x1etroupe-ready\x1e';

// A login shell's profile often sets PATH afresh, which would lose an active virtual environment.
const RESTORE_PATH = `troupe_lost= troupe_rest=$TROUPE_PATH:
while [ -n "$troupe_rest" ]; do
  troupe_entry=\${troupe_rest%%:*} troupe_rest=\${troupe_rest#*:}
  case :$PATH: in *:"$troupe_entry":*) ;; *) troupe_lost=$troupe_lost\${troupe_entry:+$troupe_entry:} ;; esac
done
export PATH="$troupe_lost$PATH"`;

export interface ShellRequest {
  readonly command: string;
  readonly cwd: string;
  readonly clean?: boolean;
}

/** How to run a command as the user's own terminal would. The command travels in a variable, so nothing quotes it. */
export function inUserShell(
  { command, cwd, clean }: ShellRequest,
  run: Run,
): { launch: Launch; env: Environment['env'] } {
  const { environment } = run.services;
  const file = chooseShell(environment);
  const { flags, first = '' } = startUp(basename(file), clean ?? false, environment.home);
  const secrets = secretVariables(run.services).filter((name) => /^[A-Za-z_]\w*$/.test(name));
  const script = [
    first,
    `export ${Object.entries(NON_INTERACTIVE)
      .map(([name, value]) => `${name}=${value}`)
      .join(' ')}`,
    RESTORE_PATH,
    '\\cd -- "$TROUPE_CWD" || exit',
    'troupe_command=$TROUPE_COMMAND',
    `unset TROUPE_COMMAND TROUPE_CWD TROUPE_PATH ${secrets.join(' ')}`,
    `printf '\\036troupe-ready\\036'`,
    // Unlike the interactive shell around it, a subshell obeys TERM and does not announce jobs.
    'exec 2>/dev/null',
    '(eval "$troupe_command") 2>&1',
  ].join('\n');
  const env = { ...environmentWithoutSecrets(run.services), ...run.agent.shellEnv, ...NON_INTERACTIVE };
  const carried = {
    TROUPE_COMMAND: command,
    TROUPE_CWD: cwd,
    TROUPE_PATH: run.agent.shellEnv?.PATH ?? environment.env.PATH,
  };
  return { launch: { file, args: [...flags, '-c', script] }, env: { ...env, ...carried, PWD: cwd } };
}

/** Commands are written, and checked against rules, in POSIX syntax, so a shell such as fish cannot run them. */
function chooseShell(environment: Environment): string {
  const { SHELL: own = '' } = environment.env;
  if (isAbsolute(own) && ['bash', 'zsh'].includes(basename(own)) && existsSync(own)) return own;
  return findProgram('bash', environment) ?? '/bin/sh';
}

/** Interactive, because most start-up files do nothing otherwise, but with no job control, which would split the group. */
function startUp(shell: string, clean: boolean, home: string): { flags: string[]; first?: string } {
  if (shell === 'zsh') return { flags: clean ? ['-f'] : ['-l', '-i', '+m'] };
  if (shell !== 'bash') return { flags: clean ? [] : ['-l'] };
  if (clean) return { flags: ['--noprofile', '--norc'] };
  // A login bash reads .bashrc only if the profile says so.
  const profile = ['.bash_profile', '.bash_login', '.profile'].map((name) => join(home, name)).find(existsSync);
  const readsRc = profile !== undefined && /^[^#\n]*\.bashrc/m.test(readFileSync(profile, 'latin1'));
  return { flags: ['-l', '-i', '+m', '+H'], first: readsRc ? '' : 'if [ -r ~/.bashrc ]; then . ~/.bashrc; fi' };
}
