import { TroupeError, type Awaitable } from '@troupejs/core';
import type { ChatCommandContext } from '@troupejs/kit/contracts';
import { Chat } from '../chat.ts';
import { chooseAgent, pickAgent } from './agents.ts';
import { clear, close, compact, exit, launch, resume } from './conversations.ts';
import { showHelp } from './help.ts';
import { showCost, showServers } from './reports.ts';
import { setMode, setModel, trust } from './settings.ts';
import { showSubagents } from './subagents.ts';

const ACTIONS = {
  chooseAgent,
  clear,
  close,
  compact,
  exit,
  launch,
  pickAgent,
  resume,
  setMode,
  setModel,
  showCost,
  showHelp,
  showServers,
  showSubagents,
  trust,
} satisfies Record<string, (chat: Chat, argument: string) => Awaitable<unknown>>;

export type ActionName = keyof typeof ACTIONS;

/** Unlike another plugin's commands, these also reach the chat's tabs and screen. */
export async function perform(action: ActionName, { chat, argument }: ChatCommandContext): Promise<void> {
  if (!(chat instanceof Chat)) throw new TroupeError('no-chat', 'This command works only in the chat. Run "troupe".');
  await ACTIONS[action](chat, argument);
}
