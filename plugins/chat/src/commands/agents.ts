import type { AgentDefinition, Catalog } from '@troupejs/core';
import { chatCommandSlot } from '@troupejs/kit/contracts';
import type { Chat } from '../chat.ts';
import { groupOf, primaryAgent, shortName, visibleAgents } from '../conversation/agents.ts';
import { mentionOf } from '../input/mentions.ts';
import type { Item } from '../prompts/menu.ts';
import { dotted } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import type { SlashCommand } from './command.ts';

const MANAGING = { 'create-agent': 'Create an agent…', 'update-agent': 'Update an agent…' };

export const agentCommands: readonly SlashCommand[] = [
  {
    name: 'agent',
    summary: 'Switch to the agent NAME, or pick one',
    run: async (chat, name) =>
      name ? switchTo(chat, primaryAgent(await chat.runtime.agents.load(), name)) : pickAgent(chat),
  },
  { name: 'agents', summary: 'List, create and update agents', run: pickAgent },
];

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

async function pickAgent(chat: Chat): Promise<void> {
  const { runtime, dialogs, tab, theme } = chat;
  const catalog = await runtime.agents.load();
  const managers = Object.entries(MANAGING).flatMap(([name, label]) => {
    const command = runtime.all(chatCommandSlot).find((each) => each.name === name);
    return command ? { value: `/${name}`, label, group: 'Manage', command } : [];
  });
  const items = [...managers, ...agentItems(visibleAgents(catalog), theme), ...brokenItems(catalog, theme)];
  const picked = await dialogs.choose('Agents', items, { initial: tab.agent.id });
  if (picked === undefined) return;
  const manager = managers.find(({ value }) => value === picked);
  if (manager) return manager.command.run({ runtime, dialog: dialogs, argument: '', options: tab.choices });
  const agent = catalog.find(picked);
  if (agent.mode !== 'subagent') return switchTo(chat, agent);
  chat.composer.editor.insertTextAtCursor(`${mentionOf(theme.line(shortName(agent, catalog)))} `);
}

function brokenItems({ entries }: Catalog, theme: Theme): Item[] {
  return entries.flatMap(({ status, agent }) =>
    status === 'rejected'
      ? { value: agent.id, label: agent.name, hint: agent.rejected, group: 'Did not load', paint: theme.red }
      : [],
  );
}

function switchTo(chat: Chat, agent: AgentDefinition): void {
  chat.useAgent(agent);
  chat.tab.transcript.tell('info', `${agent.name} (${agent.id}) answers from the next message.`);
}
