import { namesOf } from '@troupejs/core';
import type { Chat } from '../chat.ts';
import { isPlanner, shortName } from '../conversation/agents.ts';
import { stopsAround } from '../conversation/modes.ts';
import { mentionOf } from '../input/mentions.ts';
import { findCommand } from '../input/slash.ts';
import { agentItems, AS_SUBAGENT } from './agent-items.ts';

const MANAGING = { 'create-agent': 'Create an agent…', 'update-agent': 'Update an agent…' };
const UNFOLD = '+';

export async function chooseAgent(chat: Chat, name: string): Promise<void> {
  const wanted = name.trim().toLowerCase();
  if (!wanted) return pickAgent(chat);
  const catalog = await chat.runtime.agents.load();
  const isOwn = catalog.entries.some(
    ({ agent }) => agent.source.scope !== 'builtin' && namesOf(agent).includes(wanted),
  );
  if (isOwn) return chat.switchAgent(name);
  // Several formats have a built-in of one name, and the one of the format in use is meant.
  const near = stopsAround(chat.tab.choices.home, catalog).find(({ agent }) => namesOf(agent).includes(wanted));
  return wanted === 'plan' ? plan(chat, '') : chat.switchAgent(near?.agent.id ?? name);
}

/** With the format's own mode for that or, where there is none, by holding the agent in use to reading. */
export async function plan(chat: Chat, task: string): Promise<void> {
  const { choices, transcript } = chat.tab;
  const planner = stopsAround(choices.home, await chat.runtime.agents.load()).find(({ agent }) => isPlanner(agent));
  chat.useAgent(planner?.agent ?? choices.agent, !planner);
  if (task) chat.send(task);
  else
    transcript.tell('info', `${choices.agent.name} plans from the next message. You are asked before the plan is run.`);
}

export async function stepAgent(chat: Chat): Promise<void> {
  const { agent, home, isPlanning } = chat.tab.choices;
  const stops = stopsAround(home, await chat.runtime.agents.load());
  const index = stops.findIndex((stop) => (isPlanning ? stop.isPlanning : stop.agent.id === agent.id));
  const next = stops[(index + 1) % stops.length];
  if (next) chat.useAgent(next.agent, next.isPlanning);
}

export function pickAgent(chat: Chat): Promise<void> {
  return pickAmong(chat, false);
}

async function pickAmong(chat: Chat, unfolded: boolean): Promise<void> {
  const { runtime, dialogs, tab, theme } = chat;
  const catalog = await runtime.agents.load();
  const agents = agentItems(catalog, tab.choices.agent, theme, unfolded);
  const folded = agents.filter(({ isFolded }) => isFolded).length;
  const more =
    folded > 0 ? [{ value: UNFOLD, label: `${folded} more…`, hint: "the formats' own", group: 'Built in' }] : [];
  const managers = Object.entries(MANAGING).flatMap(([name, label]) => {
    const command = findCommand(runtime, name);
    return command ? { value: `/${name}`, label, group: 'Manage', command } : [];
  });
  const initial = unfolded ? agents.find(({ group }) => group === 'Built in')?.value : tab.choices.agent.id;
  const picked = await dialogs.choose('Agents', [...agents, ...more, ...managers], { initial });
  if (picked === undefined) return;
  if (picked === UNFOLD) return pickAmong(chat, true);
  const manager = managers.find(({ value }) => value === picked);
  if (manager) return chat.perform(manager.command);
  if (!picked.startsWith(AS_SUBAGENT)) return chat.switchAgent(picked);
  const name = shortName(catalog.find(picked.slice(AS_SUBAGENT.length)), catalog);
  chat.composer.editor.insertTextAtCursor(`${mentionOf(theme.line(name))} `);
}
