import type { Diagnostic, Run } from '@troupejs/core';
import { maskSecrets } from '../contracts/index.ts';
import { displayPath } from '../files/index.ts';
import { perConversation } from './per-conversation.ts';

const alreadySaid = perConversation(() => new Set<string>());

/** Whether the user has yet to be told this in the conversation, by any agent of its tree. Asking counts as telling. */
export function isNews(run: Run, message: string): boolean {
  const said = alreadySaid(run.root.conversation);
  return !said.has(message) && Boolean(said.add(message));
}

export function warnOnce(run: Run, message: string): void {
  if (isNews(run, message))
    run.emit({ type: 'notice', severity: 'warning', message: maskSecrets(run.services, message) });
}

/** Warns of a fault in a file once, however many plugins come upon it. */
export function warnOfFault(run: Run, { path, line, message }: Pick<Diagnostic, 'path' | 'line' | 'message'>): void {
  const place = [path && displayPath(path, run.services.environment), line].filter(Boolean).join(':');
  if (isNews(run, JSON.stringify([path, message]))) warnOnce(run, place ? `${place}: ${message}` : message);
}
