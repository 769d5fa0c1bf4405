import { capabilitiesOf, type AgentDefinition, type Catalog, type Services, type Tool } from '@troupejs/core';
import type { Needs, SavedRun } from '@troupejs/kit/contracts';
import { asChildOf, asItRuns, powersOf } from '@troupejs/kit/powers';
import { mcpToolsCalled, mcpToolsHeld } from './mcp-calls.ts';

interface Child {
  readonly agent: AgentDefinition;
  readonly needs: Needs;
}

/** What these runs used, of what the agent still has, and what its subagents used and would lose along with it. */
export async function needsOf(
  agent: AgentDefinition,
  runs: readonly SavedRun[],
  catalog: Catalog,
  services: Services,
): Promise<Needs> {
  const { offered } = powersOf(agent, services);
  const called = new Set(runs.flatMap(({ calls }) => calls));
  const tools = offered.filter(({ name }) => called.has(name)).flatMap((each) => each.tools);
  const others = [...called].filter((name) => !offered.some((each) => each.name === name));
  const mcp = await mcpToolsCalled(others, agent, services);

  const childRuns = runs.flatMap(({ children }) => children);
  for (const entry of catalog.entries) {
    const theirs = childRuns.filter((run) => run.agent === entry.agent.id);
    if (entry.status !== 'loaded' || theirs.length === 0) continue;
    const child = { agent: entry.agent, needs: await needsOf(entry.agent, theirs, catalog, services) };
    tools.push(...toolsFor(child, agent, tools, services));
    const { base, withinParent } = under(agent, tools, child).mcp;
    if (base === 'inherit' || withinParent) mcp.push(...child.needs.mcp);
  }
  return { tools: [...new Set(tools.map(({ name }) => name))], mcp: mcpToolsHeld(mcp, agent, services) };
}

/** What a parent that is down to `kept` must also keep, for this child to go on having what it used. */
function toolsFor(child: Child, parent: AgentDefinition, kept: readonly Tool[], services: Services): Tool[] {
  const { tools: held } = powersOf(parent, services);
  const usableUnder = (tools: readonly Tool[]): string[] =>
    powersOf(under(parent, tools, child), services, { tools, can: [] })
      .tools.map(({ name }) => name)
      .filter((name) => child.needs.tools.includes(name));
  const lostUnder = (tools: readonly Tool[]): string[] =>
    usableUnder(held).filter((name) => !usableUnder(tools).includes(name));

  const lost = lostUnder(kept);
  const handedDown = held.filter(({ name }) => lost.includes(name));
  if (lostUnder([...kept, ...handedDown]).length === 0) return handedDown;
  // A parent that can neither write nor run commands passes that down to the agents of other formats.
  const canChange = (tool: Tool): boolean => capabilitiesOf(tool).some((can) => can === 'write' || can === 'execute');
  return [...handedDown, ...held.filter(canChange)];
}

function under(parent: AgentDefinition, tools: readonly Tool[], child: Child): AgentDefinition {
  return asChildOf({ agent: asItRuns(parent), tools, depth: parent.mode === 'primary' ? 0 : 1 }, child.agent);
}
