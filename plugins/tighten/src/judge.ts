import { isDeepStrictEqual } from 'node:util';
import { TroupeError, type AgentDefinition, type Runtime } from '@troupejs/core';
import { powerComparisonSlot, type Needs, type PowerChange } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { mcpToolsHeld } from './mcp-calls.ts';

export interface Judgement {
  /** Why the change cannot be used at all. */
  readonly flaw?: string;
  readonly changes: readonly PowerChange[];
  /** The names of the tools that the agent is left with. */
  readonly tools: readonly string[];
}

/** Reads a changed file back, and holds it against the unchanged one and the needs. */
export async function judge(id: string, needs: Needs, before: Runtime, after: Runtime): Promise<Judgement> {
  const old = (await before.agents.latest()).find(id);
  const entry = (await after.agents.latest()).entries.find(({ agent }) => agent.id === id);
  const flawed = (flaw: string): Judgement => ({
    flaw: `With the best that its format can say, ${flaw}`,
    changes: [],
    tools: [],
  });
  if (entry?.status !== 'loaded')
    return flawed(`it would no longer load. ${entry?.status === 'rejected' ? entry.agent.rejected : ''}`.trim());
  const { agent } = entry;
  if (agent.blocked !== undefined && old.blocked === undefined) return flawed(`it could not start. ${agent.blocked}`);
  if (!isDeepStrictEqual(restOf(old, before), restOf(agent, after))) return flawed('more than its tools would change.');

  const { tools, offered } = powersOf(agent, after);
  const kept = mcpToolsHeld(needs.mcp, agent, after);
  const lost = [
    ...needs.tools.filter((name) => !tools.some((tool) => tool.name === name)),
    ...needs.mcp.filter((need) => !kept.includes(need)).map(({ server, tool = '*' }) => `${server}/${tool}`),
  ];
  if (lost.length > 0) return flawed(`it would lose ${lost.join(', ')}, which it has used.`);

  const compare = before.find(powerComparisonSlot);
  if (!compare) throw new TroupeError('usage', 'The check needs the plugin agent-commands. Switch it on.');
  return { changes: await compare(before, after), tools: offered.map(({ name }) => name) };
}

/** A prompt may name a folder, and the two copies lie in different ones. */
function restOf(agent: AgentDefinition, { environment: { projectRoot, home } }: Runtime): unknown[] {
  const { name, description, prompt, model, effort, mode, dialect, maxTurns } = agent;
  const portable = prompt.replaceAll(projectRoot, '.').replaceAll(home, '~');
  return [name, description, portable, model, effort, mode, dialect, maxTurns];
}
