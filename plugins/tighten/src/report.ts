import type { Services } from '@troupejs/core';
import type { PowerChange, SavedRun } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Proposal, Subject } from './propose.ts';

interface Outcome {
  readonly subject: Subject;
  readonly runs: readonly SavedRun[];
  readonly proposal: Proposal;
  readonly path: string;
  readonly refusal?: string;
  readonly written: boolean;
}

export interface Report extends Pick<Outcome, 'path' | 'refusal' | 'written'> {
  readonly agent: string;
  readonly runs: number;
  readonly sessions: number;
  /** The number of calls, by tool. */
  readonly used: Readonly<Record<string, number>>;
  /** Tools that it tried, and was never let use. */
  readonly refused: readonly string[];
  readonly removed: readonly string[];
  /** Tools that it did not use, and keeps because its subagents lean on them. */
  readonly forSubagents: readonly string[];
  /** Tools that it did not use, and that its format does not take away. `limit` says why. */
  readonly left: readonly string[];
  readonly limit?: string;
  readonly changes: readonly PowerChange[];
  /** Empty when nothing would change. */
  readonly diff: string;
}

export function reportOn({ subject, runs, proposal, path, refusal, written }: Outcome, services: Services): Report {
  const { agent, needs, narrower } = subject;
  const { before, after, flaw } = proposal;
  const used = new Map<string, number>();
  for (const name of runs.flatMap(({ calls }) => calls)) used.set(name, (used.get(name) ?? 0) + 1);
  const unused = powersOf(agent, services).offered.filter(({ name }) => !used.has(name) && flaw === undefined);
  const staying = unused.filter(({ name }) => proposal.tools.includes(name));
  const delegates = runs.some(({ children }) => children.length > 0);
  const leanedOn = staying.filter(({ tools }) => delegates && tools.some(({ name }) => needs.tools.includes(name)));
  const left = staying.filter((tool) => !leanedOn.includes(tool));
  const namesOf = (tools: typeof unused): string[] => tools.map(({ name }) => name);
  const layout = { headerOptions: FILE_HEADERS_ONLY, context: 3 };
  const isShown = before !== after && flaw === undefined;
  return {
    agent: agent.id,
    path,
    runs: runs.length,
    sessions: new Set(runs.map(({ session }) => session)).size,
    used: Object.fromEntries(used),
    refused: [...new Set(runs.flatMap(({ refused }) => refused))].filter((name) => !used.has(name)),
    removed: namesOf(unused.filter((tool) => !staying.includes(tool))),
    forSubagents: namesOf(leanedOn),
    left: namesOf(left),
    limit: left.length > 0 ? narrower.limit : undefined,
    changes: proposal.changes,
    diff: isShown ? createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, layout) : '',
    refusal,
    written,
  };
}
