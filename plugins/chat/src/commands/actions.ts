import { TroupeError, type Awaitable } from '@troupejs/core';
import type { ChatCommandContext } from '@troupejs/kit/contracts';
import { Chat } from '../chat.ts';
import * as agents from './agents.ts';
import { showContext } from './context.ts';
import * as conversations from './conversations.ts';
import * as draft from './draft.ts';
import { showHelp } from './help.ts';
import { init } from './init.ts';
import { permissions } from './permissions.ts';
import * as reports from './reports.ts';
import * as settings from './settings.ts';
import * as work from './work.ts';

const ACTIONS = {
  ...agents,
  ...conversations,
  ...draft,
  ...reports,
  ...settings,
  ...work,
  init,
  permissions,
  showContext,
  showHelp,
} satisfies Record<string, (chat: Chat, argument: string) => Awaitable<unknown>>;

export type ActionName = keyof typeof ACTIONS;

/** Unlike another plugin's commands, these also reach the chat's tabs and screen. */
export async function perform(action: ActionName, { chat, argument }: ChatCommandContext): Promise<void> {
  if (!(chat instanceof Chat)) throw new TroupeError('no-chat', 'This command works only in the chat. Run "troupe".');
  await ACTIONS[action](chat, argument);
}
