import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import type { Environment, Run } from '@troupejs/core';
import { environmentWithoutSecrets, isConfined, sandboxSlot, type Launch } from '@troupejs/kit/contracts';
import { findProgram } from '@troupejs/kit/files';

/** So that no program waits for a person. */
export const NON_INTERACTIVE = {
  NONINTERACTIVE: '1',
  CI: '1',
  DEBIAN_FRONTEND: 'noninteractive',
  TERM: 'dumb',
  PAGER: 'cat',
  LESS: 'FRX',
  MANPAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  npm_config_yes: 'true',
  npm_config_fund: 'false',
  npm_config_audit: 'false',
  TF_IN_AUTOMATION: '1',
  TF_INPUT: '0',
  EDITOR: 'true',
  VISUAL: 'true',
};

export interface Shell {
  readonly file: string;
  readonly kind: 'bash' | 'zsh' | 'sh';
}

/** Commands are written, and checked against rules, in POSIX syntax, so a shell such as fish cannot run them. */
export function chooseShell(environment: Environment): Shell {
  const { SHELL: own = '' } = environment.env;
  const kind = basename(own);
  if (isAbsolute(own) && (kind === 'bash' || kind === 'zsh') && existsSync(own)) return { file: own, kind };
  const bash = findProgram('bash', environment);
  return bash ? { file: bash, kind: 'bash' } : { file: '/bin/sh', kind: 'sh' };
}

export function shellEnvironment(run: Run): Environment['env'] {
  return { ...environmentWithoutSecrets(run.services), ...run.agent.shellEnv, ...NON_INTERACTIVE };
}

export async function confined(launch: Launch, run: Run): Promise<Launch> {
  if (!(await isConfined(run))) return launch;
  const sandbox = run.services.find(sandboxSlot);
  if (sandbox) return sandbox.confine(launch, run);
  throw new Error(
    'The command did not run: a sandbox is required, and no plugin provides one. Install @troupejs/sandbox.',
  );
}
