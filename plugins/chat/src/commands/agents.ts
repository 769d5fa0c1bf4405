import type { AgentDefinition, Catalog } from '@troupejs/core';
import type { Chat } from '../chat.ts';
import { groupOf, shortName, visibleAgents } from '../conversation/agents.ts';
import { mentionOf } from '../input/mentions.ts';
import { findCommand } from '../input/slash.ts';
import type { Item } from '../prompts/menu.ts';
import { dotted } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';

const MANAGING = { 'create-agent': 'Create an agent…', 'update-agent': 'Update an agent…' };

export function chooseAgent(chat: Chat, name: string): Promise<void> {
  return name ? chat.switchAgent(name) : pickAgent(chat);
}

/** Goes round Troupe's default, the user's agents, and then the formats' modes. */
export async function stepAgent(chat: Chat): Promise<void> {
  const visible = visibleAgents(await chat.runtime.agents.load());
  const modes = visible.filter((agent) => groupOf(agent) === 'Built-in modes');
  const agents = modes.toSpliced(1, 0, ...visible.filter((agent) => groupOf(agent) === 'Your agents'));
  const next = agents[(agents.findIndex(({ id }) => id === chat.tab.agent.id) + 1) % agents.length];
  if (next) chat.useAgent(next);
}

export function agentItems(agents: readonly AgentDefinition[], theme: Theme): Item[] {
  return agents.map((agent) => ({
    value: agent.id,
    label: agent.name,
    hint: dotted([agent.source.format, agent.description]),
    group: groupOf(agent),
    paint: theme.agent(agent),
  }));
}

export async function pickAgent(chat: Chat): Promise<void> {
  const { runtime, dialogs, tab, theme } = chat;
  const catalog = await runtime.agents.load();
  const managers = Object.entries(MANAGING).flatMap(([name, label]) => {
    const command = findCommand(runtime, name);
    return command ? { value: `/${name}`, label, group: 'Manage', command } : [];
  });
  const items = [...managers, ...agentItems(visibleAgents(catalog), theme), ...brokenItems(catalog, theme)];
  const picked = await dialogs.choose('Agents', items, { initial: tab.agent.id });
  if (picked === undefined) return;
  const manager = managers.find(({ value }) => value === picked);
  if (manager) return chat.perform(manager.command);
  const agent = catalog.find(picked);
  if (agent.mode !== 'subagent') return chat.switchAgent(agent.id);
  chat.composer.editor.insertTextAtCursor(`${mentionOf(theme.line(shortName(agent, catalog)))} `);
}

function brokenItems({ entries }: Catalog, theme: Theme): Item[] {
  return entries.flatMap(({ status, agent }) =>
    status === 'rejected'
      ? { value: agent.id, label: agent.name, hint: agent.rejected, group: 'Did not load', paint: theme.red }
      : [],
  );
}
