import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '@troupejs/core';
import { powersOf } from '@troupejs/kit/powers';
import { oneLine, plural } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';

const MOST_NAMED = 15;
const PATIENCE_MS = 2000;
const FRESH_MS = 1000;

export interface GitState {
  readonly text: string;
  readonly branch: string;
}

/** By folder, so that subagents which start together share one look. */
const lately = perRun(
  () => new Map<string, { readonly status: Promise<string | undefined>; readonly until: number }>(),
);

/** Nothing outside a repository, or for an agent that could not look for itself. */
export async function gitState(run: Run): Promise<GitState | undefined> {
  const { services, cwd, agent } = run;
  if (!existsSync(join(services.environment.projectRoot, '.git'))) return undefined;
  const { can, tools } = powersOf(agent, services);
  if (!can.includes('read') && !can.includes('execute')) return undefined;
  const status = await statusFor(run);
  if (!status) return undefined;

  const [head = '', ...changes] = status.split('\0').filter(Boolean);
  const standing = oneLine(head.replace(/^## (No commits yet on )?/, ''), 200);
  const tool = tools.find(({ name }) => name === 'read');
  const named: string[] = [];
  for (const entry of tool ? changes.slice(0, MOST_NAMED) : []) {
    const path = join(cwd === services.environment.cwd ? services.environment.projectRoot : cwd, entry.slice(3));
    const verdict = tool && (await run.judge({ tool, input: { path }, effects: [{ type: 'read', path }] }));
    if (verdict?.decision === 'allow') named.push(`${entry.slice(0, 2)} ${oneLine(entry.slice(3), 200)}`);
  }
  const state =
    changes.length > 0 ? `with ${plural(changes.length, 'uncommitted change')}` : 'with nothing uncommitted';
  const text = [`At the start, git is on ${standing}, ${state}.`, ...named].join('\n');
  return { text, branch: standing.split(/\.\.\.| /)[0] ?? standing };
}

function statusFor({ root, cwd, services }: Run): Promise<string | undefined> {
  const known = lately(root).get(cwd);
  if (known && known.until > Date.now()) return known.status;
  const asked = import('@troupejs/kit/git')
    .then(({ gitIn }) => gitIn(cwd, services))
    // A submodule has settings of its own, which could make git run a program.
    .then((git) =>
      git('--no-optional-locks', 'status', '--porcelain', '-bz', '--no-renames', '--ignore-submodules', '.'),
    );
  // The model can still ask git itself, and then hears what is wrong.
  const status = Promise.race([asked.catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })]);
  lately(root).set(cwd, { status, until: Date.now() + FRESH_MS });
  return status;
}
