import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '@troupejs/core';
import { powersOf } from '@troupejs/kit/powers';
import { oneLine, plural } from '@troupejs/kit/text';

const MOST_NAMED = 15;
const PATIENCE_MS = 2000;

/** Nothing outside a repository, or for an agent that could not look for itself. */
export async function gitState(run: Run): Promise<{ readonly text: string; readonly branch: string } | undefined> {
  const { services, cwd, agent } = run;
  if (!existsSync(join(services.environment.projectRoot, '.git'))) return undefined;
  const { can, tools } = powersOf(agent, services);
  if (!can.includes('read') && !can.includes('execute')) return undefined;
  const asked = import('@troupejs/kit/git')
    .then(({ gitIn }) => gitIn(cwd, services))
    // A submodule has settings of its own, which could make git run a program.
    .then((git) =>
      git('--no-optional-locks', 'status', '--porcelain', '-bz', '--no-renames', '--ignore-submodules', '.'),
    );
  // The model can still ask git itself, and then hears what is wrong.
  const status = await Promise.race([asked.catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })]);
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
