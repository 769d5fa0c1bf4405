import { phases, type Middleware } from '@troupejs/core';
import { perConversation } from '@troupejs/kit/tools';

/** For the top conversation of a tree: each file that a tool has written, in order. */
export const writtenIn = perConversation((): string[] => []);

/** A server's own watcher may be late, or absent, so it is told of these before each question. */
export const noteWrites: Middleware = {
  name: 'tools-code',
  order: phases.record,
  event(event, run) {
    if (event.type !== 'tool-end') return;
    for (const { path } of event.result.changes ?? []) writtenIn(run.root.conversation).push(path);
  },
};
