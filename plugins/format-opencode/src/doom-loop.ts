import { isDeepStrictEqual } from 'node:util';
import type { Gate, ToolCall } from '@troupejs/core';

const REPEATS = 3;

/** OpenCode's `doom_loop` permission: the same call, made three times running. */
export const doomLoopGate: Gate = {
  name: 'doom-loop',
  check({ id, probe }, { agent, conversation: { messages } }) {
    const decision = agent.source.format === 'opencode' && !probe ? agent.native?.doomLoop : undefined;
    if (decision !== 'ask' && decision !== 'deny') return undefined;
    const calls = messages
      .slice(messages.findLastIndex(({ role }) => role === 'user'))
      .flatMap((message): ToolCall[] =>
        message.role === 'assistant' ? message.content.filter((part) => part.type === 'tool-call') : [],
      );
    const [last, ...before] = calls
      .slice(0, calls.findLastIndex((call) => call.id === id) + 1)
      .slice(-REPEATS)
      .reverse();
    const repeats = before.filter(({ name, input }) => name === last?.name && isDeepStrictEqual(input, last.input));
    return repeats.length === REPEATS - 1
      ? { decision, reason: `This is the same call for the third time running (doom_loop: ${decision}).` }
      : undefined;
  },
};
