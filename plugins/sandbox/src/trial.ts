import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Conversation, Run } from '@troupejs/core';
import { confine } from './confine.ts';
import type { SandboxOptions } from './options.ts';

const TRIAL_MS = 10_000;
const answers = new WeakMap<Conversation, Promise<boolean>>();

/** Tried for real, since a system can have the programs and still refuse them a namespace. */
export function isAvailable(run: Run, options: SandboxOptions): Promise<boolean> {
  const answer = answers.get(run.conversation) ?? runsNothing(run, options).catch(() => false);
  answers.set(run.conversation, answer);
  return answer;
}

async function runsNothing(run: Run, options: SandboxOptions): Promise<boolean> {
  const { file, args, release } = await confine({ file: '/bin/sh', args: ['-c', ':'] }, run, options);
  await promisify(execFile)(file, args, { cwd: run.cwd, env: {}, timeout: TRIAL_MS }).finally(release);
  return true;
}
