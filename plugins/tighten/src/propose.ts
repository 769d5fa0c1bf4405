import { readFileSync } from 'node:fs';
import { TroupeError, type AgentDefinition, type Runtime } from '@troupejs/core';
import type { Narrower, Needs } from '@troupejs/kit/contracts';
import { unneededNames } from '@troupejs/kit/narrowing';
import { powersOf, serversOf } from '@troupejs/kit/powers';
import { syntaxOf } from './edit/index.ts';
import { judge, type Judgement } from './judge.ts';
import { withMirrors } from './mirror.ts';

export interface Proposal extends Judgement {
  readonly before: string;
  /** The same as `before` when nothing can be taken away. */
  readonly after: string;
}

export interface Subject {
  readonly agent: AgentDefinition;
  readonly path: string;
  readonly needs: Needs;
  readonly narrower: Narrower;
}

export function widens({ changes }: Judgement): boolean {
  return changes.some(({ direction }) => direction === 'wider');
}

/** The format's best way that passes the checks or, if none does, its best way with what is wrong with it. */
export async function propose(subject: Subject, mayWiden: boolean, runtime: Runtime): Promise<Proposal> {
  const { agent, path, needs, narrower } = subject;
  // Unlike the loaders' reader, this keeps a byte-order mark.
  const before = readFileSync(path, 'utf8');
  const syntax = syntaxOf(path, narrower.keys);
  const data = syntax.read(before);
  const servers = (await serversOf(agent, runtime)).map(({ name }) => name);
  const valueAt = (...keys: readonly string[]): unknown =>
    keys.reduce(
      (value, key) => (Object.hasOwn(Object(value), key) ? Reflect.get(Object(value), key) : undefined),
      data,
    );
  const request = { agent, needs, servers, services: runtime, valueAt };
  const ways = narrower.propose(request);
  const tools = namesIn(agent, runtime);
  const unchanged: Proposal = { before, after: before, changes: [], tools };

  if (ways.length === 0)
    return {
      ...unchanged,
      flaw: unneededNames(request).length > 0 ? (narrower.limit ?? 'Its format has no way to say so.') : undefined,
    };

  return withMirrors(runtime, path, async (preview) => {
    const original = await preview(before);
    await requireLikeness(agent, tools, original);
    const refused: Proposal[] = [];
    for (const changes of ways) {
      const after = changes.reduce((text, change) => syntax.change(text, change), before);
      if (after === before) return unchanged;
      const proposal = { before, after, ...(await judge(agent.id, needs, original, await preview(after))) };
      const isIdle = proposal.changes.length === 0 && proposal.tools.length === tools.length;
      if (proposal.flaw === undefined && (mayWiden || !widens(proposal))) return isIdle ? unchanged : proposal;
      refused.push(proposal);
    }
    return refused[0] ?? unchanged;
  });
}

function namesIn(agent: AgentDefinition, runtime: Runtime): string[] {
  return powersOf(agent, runtime).offered.map(({ name }) => name);
}

/** A check on a copy is worth something only if the copy is the same agent. */
async function requireLikeness({ id }: AgentDefinition, tools: readonly string[], mirror: Runtime): Promise<void> {
  const entry = (await mirror.agents.latest()).entries.find(({ agent }) => agent.id === id);
  if (entry?.status === 'loaded' && tools.every((tool) => namesIn(entry.agent, mirror).includes(tool))) return;
  const cause = 'it depends on more than the files of its set-up, such as a variable or a flag';
  throw new TroupeError('cannot-tighten', `A change to ${id} cannot be checked, because ${cause}. Edit it by hand.`);
}
