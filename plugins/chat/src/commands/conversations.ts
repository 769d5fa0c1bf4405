import { TroupeError, type Catalog, type Runtime } from '@troupejs/core';
import { agentFlagSlot, sessionStoreSlot } from '@troupejs/kit/contracts';
import { plural } from '@troupejs/kit/text';
import type { Chat } from '../chat.ts';
import { Tab } from '../conversation/tab.ts';
import { dotted } from '../terminal/layout.ts';
import { agentItems, AS_SUBAGENT } from './agent-items.ts';

export function clear(chat: Chat): Promise<boolean> {
  return chat.switchConversation({});
}

export async function close(chat: Chat): Promise<void> {
  if (chat.tabs.all.length === 1) await chat.leave();
  else if (await chat.mayEnd([chat.tab], 'Close')) await chat.tabs.replace();
}

export function exit(chat: Chat): Promise<void> {
  return chat.leave();
}

export function compact({ tab }: Chat, focus: string): void {
  tab.send({ text: `/compact ${focus}`.trim(), request: { prompt: focus, compact: true } });
}

export async function launch(chat: Chat, name: string): Promise<void> {
  const { runtime, flags, tab, theme } = chat;
  const catalog = await runtime.agents.load();
  const leaders = agentItems(catalog, tab.choices.agent, theme).filter(({ value }) => !value.startsWith(AS_SUBAGENT));
  const agent = name ? findProfile(name, catalog, runtime) : await chat.dialogs.choose('Launch', leaders);
  if (agent === undefined) return;
  // The ceiling is the one now in force here. A model picked for this conversation is its own.
  const { permissions, limits } = tab.choices.options;
  chat.tabs.add(await Tab.open(chat, { ...flags, permissions, limits, agent }));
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
  const saved = id ? [] : ((await runtime.find(sessionStoreSlot)?.list({ detailed: true })) ?? []);
  const items = saved
    .filter((session) => !tabs.all.some(({ conversation }) => conversation.id === session.id))
    .map(({ id: value, title, agent, updated, branch, length, lastMessage }) => ({
      value,
      label: title,
      hint: dotted([ago(updated), branch, length !== undefined && plural(length, 'message'), agent]),
      detail: lastMessage,
    }));
  if (!id && items.length === 0) return tab.transcript.tell('info', 'This folder has no other saved conversation.');
  const picked = id || (await chat.dialogs.choose('Resume · /rename names a conversation', items));
  if (picked !== undefined) await chat.switchConversation({ resume: picked });
}

function ago(time: Date): string {
  const minutes = Math.floor((Date.now() - time.getTime()) / 60_000);
  if (minutes < 60) return minutes < 1 ? 'just now' : `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}
