import { extname } from 'node:path';
import type { Run } from '@troupejs/core';
import { perConversation } from '@troupejs/kit/tools';
import type { Server } from './servers.ts';
import type { Session } from './session.ts';

interface Pool {
  readonly sessions: Map<string, Session>;
  readonly queues: Map<string, Promise<unknown>>;
}

const poolIn = perConversation((conversation): Pool => {
  const sessions = new Map<string, Session>();
  conversation.onClose(async () => {
    await Promise.all([...sessions.values()].map(({ connection }) => connection.end()));
  });
  return { sessions, queues: new Map() };
});

/** A tree of agents shares its servers, for as long as it shares a workspace. */
export function poolOf(run: Run): Pool {
  return poolIn(run.cwd === run.root.cwd ? run.root.conversation : run.conversation);
}

/** The server for a file, if a question has started it already. */
export function runningServerFor(path: string, run: Run): Server | undefined {
  return [...poolOf(run).sessions.values()]
    .flatMap(({ connection }) => (connection.isEnded ? [] : connection.server))
    .find(({ languages }) => Object.hasOwn(languages, extname(path)));
}
