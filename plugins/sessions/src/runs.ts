import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TroupeError, type AgentIdentity, type Environment } from '@troupejs/core';
import type { SavedRun } from '@troupejs/kit/contracts';
import { isInside } from '@troupejs/kit/files';
import { everySession, sessionsHere, type Found } from './find.ts';
import { readSession } from './read.ts';
import { INLINE, type SessionRecord } from './records.ts';

interface Tally extends SavedRun {
  readonly scope?: string;
  readonly calls: string[];
  readonly refused: string[];
  readonly children: Tally[];
  /** The name of each call that its model made, by the call's id. Absent until the model has answered. */
  requested?: Map<string, string>;
}

export function runsOf(agent: AgentIdentity, environment: Environment): { runs: SavedRun[]; warnings: string[] } {
  const { scope } = agent.source;
  // A fork repeats the runs of its original.
  const runs = new Map<string, SavedRun>();
  const warnings: string[] = [];
  for (const { id, path } of sessionsOf(scope, environment)) {
    try {
      const file = readSession(path);
      const own = [...tally(file.records, id)].filter(
        ([, run]) => run.agent === agent.id && run.requested && [scope, INLINE].includes(run.scope ?? scope),
      );
      for (const [key, run] of own) runs.set(key, run);
      if (own.length > 0) warnings.push(...file.warnings);
    } catch (error) {
      if (!TroupeError.is(error)) throw error;
      warnings.push(error.message);
    }
  }
  return { runs: [...runs.values()], warnings };
}

function sessionsOf(scope: string, environment: Environment): Found[] {
  const { projectRoot } = environment;
  const isRepository = existsSync(join(projectRoot, '.git'));
  const others = everySession(environment, '').filter(
    ({ cwd }) => scope !== 'project' || (isRepository && cwd !== undefined && isInside(projectRoot, cwd)),
  );
  return [...new Map([...sessionsHere(environment), ...others].map((found) => [found.path, found])).values()];
}

function tally(records: readonly SessionRecord[], session: string): Map<string, Tally> {
  const runs = new Map<string, Tally>();
  for (const record of records) {
    if (record.type === 'run') {
      const started = { session, agent: record.agent, scope: record.scope, calls: [], refused: [], children: [] };
      runs.set(record.run, started);
      runs.get(record.parent ?? '')?.children.push(started);
    }
    const run = runs.get(record.run);
    if (!run) continue;
    if (record.type === 'message' && record.message.role === 'assistant') {
      run.requested ??= new Map();
      for (const part of record.message.content) if (part.type === 'tool-call') run.requested.set(part.id, part.name);
    }
    const started = record.type === 'call' ? run.requested?.get(record.callId) : undefined;
    if (started !== undefined) run.calls.push(started);
    if (record.type === 'end') run.refused.push(...record.receipt.denials.map(({ tool }) => tool));
  }
  return runs;
}
