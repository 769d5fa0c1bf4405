import type { Awaitable } from '@troupejs/core';
import type { Chat } from '../chat.ts';

/** Unlike a plugin's `ChatCommand`, it can reach the chat itself. */
export interface SlashCommand {
  readonly name: string;
  readonly summary: string;
  run(chat: Chat, argument: string): Awaitable<void>;
}
