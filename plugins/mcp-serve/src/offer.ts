import type { Tool } from '@modelcontextprotocol/server';
import type { AgentDefinition, Runtime, ToolSelection } from '@troupejs/core';
import type { CommandContext } from '@troupejs/kit/contracts';
import { isCallable, powersOf } from '@troupejs/kit/powers';
import { wireName, withDigest } from '@troupejs/kit/tools';

/** By the name of its tool: the agent that the user named, or else every callable one that somebody wrote. */
export async function offeredAgents({ runtime, runOptions }: CommandContext): Promise<Map<string, AgentDefinition>> {
  const catalog = await runtime.agents.load();
  const { agent: named } = runOptions;
  const callable = catalog.entries
    .flatMap(({ status, agent }) => (status === 'loaded' ? agent : []))
    .filter((agent) => agent.source.scope !== 'builtin' && isCallable(agent) && agent.blocked === undefined);
  const agents = named === undefined ? callable : [typeof named === 'string' ? catalog.find(named) : named];
  const spell = ({ id }: AgentDefinition): string => id.replaceAll(':', '_');
  const byName = new Map<string, AgentDefinition>();
  for (const agent of agents.toSorted((a, b) => a.id.localeCompare(b.id, 'en'))) {
    const name = wireName(spell(agent));
    byName.set(byName.has(name) ? withDigest(name, agent.id) : name, agent);
  }
  return byName;
}

export function describeTool(name: string, agent: AgentDefinition, runtime: Runtime): Tool {
  const { tools, can } = powersOf(agent, runtime);
  const actsThroughOthers = tools.some((tool) => tool.name === 'delegate') || Boolean(agent.automation?.length);
  const prompt = 'The whole task. The agent sees nothing of your conversation, and remembers no earlier call.';
  return {
    name,
    title: agent.name,
    description: agent.description ?? `Gives a task to the agent ${agent.name}.`,
    inputSchema: {
      type: 'object',
      properties: { prompt: { type: 'string', description: prompt } },
      required: ['prompt'],
      additionalProperties: false,
    },
    annotations: { readOnlyHint: !actsThroughOthers && can.every((each) => each === 'read') },
  };
}

/** What to run. One that is only a subagent has no parent here, and still keeps the limits that it has under one. */
export function runnable(agent: AgentDefinition): string | AgentDefinition {
  if (agent.mode !== 'subagent') return agent.id;
  const asChild = (selection: ToolSelection): ToolSelection => ({
    ...selection,
    rules: selection.rules.filter(({ when }) => when !== 'top').map((rule) => ({ ...rule, when: undefined })),
  });
  return {
    ...agent,
    asTop: undefined,
    tools: asChild(agent.tools),
    mcp: asChild(agent.mcp),
    delegation: { ...agent.delegation, capsChildren: agent.delegation?.capsChildren && 'always' },
  };
}
