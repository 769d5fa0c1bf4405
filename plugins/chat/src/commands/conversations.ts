import { TroupeError, type Catalog, type Runtime } from '@troupejs/core';
import { agentFlagSlot, sessionStoreSlot } from '@troupejs/kit/contracts';
import type { Chat } from '../chat.ts';
import { visibleAgents } from '../conversation/agents.ts';
import { dotted } from '../terminal/layout.ts';
import { agentItems } from './agents.ts';

export function clear(chat: Chat): Promise<boolean> {
  return chat.switchConversation({});
}

export function close(chat: Chat): Promise<void> {
  return chat.closeTab();
}

export function exit(chat: Chat): void {
  chat.leave();
}

export function compact({ tab }: Chat, focus: string): void {
  tab.send({ typed: `/compact ${focus}`.trim(), request: { prompt: focus, compact: true } });
}

export async function launch(chat: Chat, name: string): Promise<void> {
  const { runtime, flags, tab, theme } = chat;
  const catalog = await runtime.agents.load();
  const leaders = visibleAgents(catalog).filter(({ mode }) => mode !== 'subagent');
  const agent = name
    ? findProfile(name, catalog, runtime)
    : await chat.dialogs.choose('Launch', agentItems(leaders, theme));
  if (agent === undefined) return;
  // The ceiling is the one now in force here. A model picked for this conversation is its own.
  const { permissions, limits } = tab.options;
  await chat.addTab({ ...flags, permissions, limits, agent, resume: undefined });
}

/** As `--profile` would, and failing that as `--agent` would. */
function findProfile(name: string, catalog: Catalog, runtime: Runtime): string {
  try {
    return (
      runtime
        .all(agentFlagSlot)
        .find((flag) => flag.name === 'profile')
        ?.select(name, catalog) ?? name
    );
  } catch (asProfile) {
    try {
      return catalog.find(name).id;
    } catch (asAgent) {
      throw TroupeError.is(asAgent) && asAgent.code === 'unknown-agent' ? asProfile : asAgent;
    }
  }
}

export async function resume(chat: Chat, id: string): Promise<void> {
  const { runtime, tabs, tab } = chat;
  const saved = id ? [] : ((await runtime.find(sessionStoreSlot)?.list()) ?? []);
  const items = saved
    .filter((session) => !tabs.some(({ conversation }) => conversation.id === session.id))
    .map(({ id: value, title, agent, updated }) => ({ value, label: title, hint: dotted([ago(updated), agent]) }));
  if (!id && items.length === 0) return tab.transcript.tell('info', 'This folder has no other saved conversation.');
  const picked = id || (await chat.dialogs.choose('Resume', items));
  if (picked !== undefined) await chat.switchConversation({ resume: picked });
}

function ago(time: Date): string {
  const minutes = Math.floor((Date.now() - time.getTime()) / 60_000);
  if (minutes < 60) return minutes < 1 ? 'just now' : `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}
