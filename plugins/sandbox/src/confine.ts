import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { messageOf, type Conversation, type Run } from '@troupejs/core';
import type { Launch } from '@troupejs/kit/contracts';
import { shellQuote } from '@troupejs/kit/process';
import { filePolicy } from './file-policy.ts';
import { acquireManager } from './manager.ts';
import type { SandboxOptions } from './options.ts';

const scratchFolders = new WeakMap<Conversation, string>();

export async function confine({ file, args }: Launch, run: Run, options: SandboxOptions): Promise<Launch> {
  try {
    const scratch = scratchFolders.get(run.conversation) ?? (await prepare(run, options));
    const filesystem = await filePolicy(run, scratch, options);
    const path = run.services.environment.env.PATH ?? '';
    const inner = ['/usr/bin/env', `PATH=${path}`, `TMPDIR=${scratch}`, file, ...args].map(shellQuote).join(' ');
    const wrapped = await SandboxManager.wrapWithSandbox(inner, '/bin/bash', { filesystem }, run.signal);
    // What sets the sandbox up runs outside it, and so must not be found through a folder that commands can write.
    const outer = ['PATH=/usr/bin:/bin', '/bin/sh', '-c', wrapped];
    return { file: '/usr/bin/env', args: outer, release: () => SandboxManager.cleanupAfterCommand() };
  } catch (error) {
    throw new Error(`The command did not run, because the sandbox cannot start. ${messageOf(error)}`, { cause: error });
  }
}

/** Gives a conversation a temporary folder of its own, which is all that some agents may write. */
async function prepare({ conversation, services }: Run, options: SandboxOptions): Promise<string> {
  conversation.onClose(await acquireManager(options, services.environment));
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'troupe-sandbox-')));
  conversation.onClose(() => rm(scratch, { recursive: true, force: true }));
  scratchFolders.set(conversation, scratch);
  return scratch;
}
