import type { Environment, Message, ToolCall } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import { dump } from 'js-yaml';
import type { SessionRecord } from './records.ts';
import type { Transcript } from './transcript.ts';

/** Keys that Troupe never knew, and so could not mask when it saved the session. */
const LOOKS_SECRET =
  /\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|npm)[-_][\w-]{16,}|\bAKIA[0-9A-Z]{16}\b|\bAIza[\w-]{30,}|(?<=Bearer )[\w.~+/=-]{16,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?-----END [A-Z ]*PRIVATE KEY-----/g;

/** A scenario for `agent test` that replays what the models said. It holds no tool's result. */
export function asScenario(top: Transcript, records: readonly SessionRecord[], { cwd, home }: Environment): string {
  const starts = records.filter((record) => record.type === 'run');
  const ends = records.filter((record) => record.type === 'end').map(({ receipt }) => receipt);
  const startOf = ({ id }: Transcript): number => starts.findIndex(({ conversation }) => conversation === id);
  const conversations = flatten(top).sort((a, b) => startOf(a) - startOf(b));

  const replies: Record<string, unknown[]> = {};
  const calls: Record<string, string[]> = {};
  const refused: Record<string, string[]> = {};
  for (const [index, { agent, messages }] of conversations.entries()) {
    const ordinal = conversations.slice(0, index + 1).filter((other) => other.agent === agent).length;
    replies[ordinal === 1 ? agent : `${agent}#${ordinal}`] = messages.flatMap(replyOf);
    // Calls of conversations that ran side by side have no fixed order.
    if (ordinal === 1) calls[agent] = messages.flatMap(callsOf).map(({ name }) => name);
    else delete calls[agent];
  }
  for (const { agent, denials } of ends) for (const { tool } of denials) (refused[agent] ??= []).push(tool);

  const { mode, allow = [], deny } = starts.findLast(({ options }) => options)?.options?.permissions ?? {};
  const approved = records.flatMap((record) =>
    record.type === 'custom' && record.name === 'approved'
      ? ((Object(record.data) as { tool?: string }).tool ?? [])
      : [],
  );
  // In a scenario nobody is there, so what the user refused goes unanswered instead.
  const wasRefused = ends.some(({ denials }) => denials.some(({ by }) => by === 'user'));
  const scenario = {
    agent: top.agent,
    prompt: top.messages.flatMap((message) => (message.role === 'user' && !message.meta ? textOf(message) : [])),
    permissions: { mode, allow: [...new Set([...allow, ...approved])], deny },
    replies,
    expect: {
      status: wasRefused ? 'denied' : top.status === 'interrupted' ? 'failed' : top.status,
      delegated: starts.flatMap(({ parent, agent }) => (parent ? agent : [])),
      calls,
      refused,
    },
  };
  const portable = (_: string, value: unknown): unknown =>
    typeof value === 'string'
      ? value
          .replaceAll(`${cwd}/`, '')
          .replaceAll(cwd, '.')
          .replaceAll(`${home}/`, '~/')
          .replace(LOOKS_SECRET, '[secret]')
      : value;
  return dump(JSON.parse(JSON.stringify(scenario, portable)), { lineWidth: 120 }).trimEnd();
}

function flatten(transcript: Transcript): Transcript[] {
  return [transcript, ...transcript.children.flatMap(flatten)];
}

function callsOf(message: Message): ToolCall[] {
  return message.role === 'assistant' ? message.content.filter((part) => part.type === 'tool-call') : [];
}

function replyOf(message: Message): unknown[] {
  if (message.role !== 'assistant') return [];
  const calls = callsOf(message).map(({ name, input }) => ({ name, input }));
  return [calls.length > 0 ? { text: textOf(message) || undefined, calls } : textOf(message)];
}
