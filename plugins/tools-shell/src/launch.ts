import type { Environment, Run } from '@troupejs/core';
import type { Launch } from '@troupejs/kit/contracts';
import { preambleFor } from './start-up/capture.ts';
import { NOTHING_SET, preambleOf } from './start-up/preamble.ts';
import { chooseShell, confined, shellEnvironment } from './user-shell.ts';

/** Printed just ahead of the command. What comes before it is the sandbox's, and not the command's. */
export const READY = '\x1etroupe-ready\x1e';

const FLAGS = {
  bash: ['--noprofile', '--norc'],
  // By its own defaults zsh fails on `--include=*.md` and `===`, splits no words, and ties `path` to the PATH.
  zsh: ['--emulate', 'ksh', '--no-rcs', '-o', 'bsd_echo'],
  sh: [],
};

// The command travels in a variable, so nothing quotes it. The preamble can be too long for one, and comes as input.
const SCRIPT = `eval "$(command -p cat)" 2>/dev/null
exec </dev/null
cd -- "$TROUPE_CWD" || exit
troupe_command=$TROUPE_COMMAND
unset TROUPE_COMMAND TROUPE_CWD
printf '\\036troupe-ready\\036'
exec 2>/dev/null
(eval "$troupe_command") 2>&1`;

export interface ShellRequest {
  readonly command: string;
  readonly cwd: string;
  readonly clean?: boolean;
}

/** How to run a command in a plain shell that has what the user's start-up files set. */
export async function launchFor(
  { command, cwd, clean }: ShellRequest,
  run: Run,
): Promise<Launch & { readonly env: Environment['env']; readonly input: string }> {
  const shell = chooseShell(run.services.environment);
  const input = clean ? preambleOf(NOTHING_SET, shell, run) : await preambleFor(shell, run);
  const launch = await confined({ file: shell.file, args: [...FLAGS[shell.kind], '-c', SCRIPT] }, run);
  return { ...launch, input, env: { ...shellEnvironment(run), TROUPE_COMMAND: command, TROUPE_CWD: cwd, PWD: cwd } };
}
