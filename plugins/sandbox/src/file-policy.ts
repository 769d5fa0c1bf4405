import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FilesystemConfig } from '@anthropic-ai/sandbox-runtime';
import { capabilitiesOf, matchesWildcard, runtimeSlot, type Run } from '@troupejs/core';
import { effectiveMode, PROTECTED_NAMES, protectedPathsSlot, workspaceOf } from '@troupejs/kit/contracts';
import { troupeFolder } from '@troupejs/kit/files';
import { pathIn, writes } from '@troupejs/kit/tools';
import type { SandboxOptions } from './options.ts';

/** What a run's commands may do to files: no more than its agent could with tools, as far as folders can say that. */
export async function filePolicy(run: Run, scratch: string, options: SandboxOptions): Promise<FilesystemConfig> {
  const state = troupeFolder('state', run.services.environment);
  const located = (paths: readonly string[] = []): string[] => paths.map((path) => pathIn(run, path));
  const folders = workspaceOf(run).filter((folder) => existsSync(folder));
  const verdicts = await Promise.all(folders.map((folder) => mayChange(folder, run)));
  const writable = folders.filter((_, index) => verdicts[index]);
  const unfit = writable.find((folder) => /[*?[\]]/.test(folder));
  if (unfit) throw new Error(`The path ${unfit} holds *, ? or [ ]. Rename that folder.`);
  return {
    denyRead: [state, ...located(options.denyRead)],
    allowRead: ['output', 'worktrees'].map((name) => join(state, name)),
    allowWrite: [scratch, ...writable, ...located(options.allowWrite)],
    denyWrite: await protectedPaths(folders, run),
  };
}

/** A writing tool is not enough: the rules or the mode may refuse it an ordinary new file. */
async function mayChange(folder: string, run: Run): Promise<boolean> {
  if (effectiveMode(run).mode === 'read-only') return false;
  const writers = run.tools.filter((tool) => capabilitiesOf(tool).includes('write'));
  const effects = [await writes(run, join(folder, randomUUID()))];
  const verdicts = await Promise.all(writers.map((tool) => run.judge({ tool, input: {}, effects })));
  return verdicts.some(({ decision }) => decision !== 'deny');
}

/** Only those that exist: to close any other, the runtime puts an empty file in its place, which loaders would read. */
async function protectedPaths(folders: readonly string[], run: Run): Promise<string[]> {
  const { environment } = run.services;
  const { entries } = await run.services.get(runtimeSlot).agents.latest();
  // The rest of .git stays open, so that git works.
  const names = [...PROTECTED_NAMES.filter((name) => name !== '.git'), '.git/hooks', '.git/config'];
  const protectedIn = (folder: string): string[] => {
    const matched = readdirSync(folder).filter((entry) => names.some((name) => matchesWildcard(name, entry)));
    return [...new Set([...names, ...matched])].map((name) => join(folder, name));
  };
  return [
    ...folders.flatMap(protectedIn),
    ...entries.flatMap(({ agent }) => agent.source.path ?? []),
    ...run.services.all(protectedPathsSlot).flat(),
    troupeFolder('config', environment),
  ].filter((path) => existsSync(path));
}
