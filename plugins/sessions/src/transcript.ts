import type { Message, RunStatus, Usage } from '@troupejs/core';
import { codeBlock, formatCost, formatTokens, textOf } from '@troupejs/kit/text';
import { historyOf } from './history.ts';
import type { SessionRecord } from './records.ts';

/** One conversation of a session, with those that it started. */
export interface Transcript {
  readonly id: string;
  readonly agent: string;
  readonly model: string;
  readonly status: RunStatus;
  /** These two cover every message of the conversation, and its descendants. */
  readonly totalUsage: Usage;
  readonly costUsd: number | null;
  readonly messages: readonly Message[];
  readonly children: readonly Transcript[];
}

export function transcriptOf(records: readonly SessionRecord[], id: string, conversation?: string): Transcript {
  const own = records.filter((record) => record.conversation === conversation);
  const runs = new Set(own.map(({ run }) => run));
  const started = records.filter(
    (record) => record.type === 'run' && record.parent !== undefined && runs.has(record.parent),
  );
  const childIds = new Set(started.flatMap((record) => record.conversation ?? []));
  const rest = records.filter((record) => record.conversation !== conversation);
  const children = [...childIds].map((child) => transcriptOf(rest, child, child));

  const spending = [
    ...own.filter((record) => record.type === 'usage'),
    ...children.map(({ totalUsage, costUsd }) => ({ usage: totalUsage, costUsd })),
  ];
  const total = (key: keyof Usage): number => spending.reduce((sum, { usage }) => sum + usage[key], 0);
  const costs = spending.map(({ costUsd }) => costUsd);
  const { agent = 'unknown', model = 'unknown' } = own.findLast((record) => record.type === 'run') ?? {};
  const last = own.at(-1);
  return {
    id,
    agent,
    model,
    status: last?.type === 'end' ? last.receipt.status : 'interrupted',
    totalUsage: { input: total('input'), output: total('output'), cached: total('cached') },
    costUsd: costs.every((cost) => cost !== null) ? Number(costs.reduce((a, b) => a + b, 0).toFixed(10)) : null,
    messages: historyOf(records, conversation),
    children,
  };
}

export function headline({ agent, model, status, totalUsage, costUsd }: Transcript): string {
  const tokens = `${formatTokens(totalUsage.input + totalUsage.output)} tokens`;
  return [`${agent} on ${model}`, status, tokens, formatCost(costUsd)].join(' · ');
}

export function asMarkdown(transcript: Transcript, depth = 0): string {
  const title = `# ${'Subagent: '.repeat(Math.min(depth, 1))}${headline(transcript)}`;
  const children = transcript.children.map((child) => asMarkdown(child, depth + 1));
  return [title, ...transcript.messages.flatMap(blocksOf), ...children].join('\n\n');
}

function blocksOf(message: Message): string[] {
  const text = textOf(message);
  if (message.role === 'user') return [message.meta ? '## Troupe' : '## User', text];
  if (message.role === 'tool')
    return [`${message.isError ? 'Error from' : 'Result of'} ${message.name}:`, codeBlock(text)];
  const calls = message.content.filter((part) => part.type === 'tool-call');
  const shown = calls.flatMap(({ name, input }) => [`Call of ${name}:`, codeBlock(JSON.stringify(input, null, 2))]);
  return ['## Agent', ...(text ? [text] : []), ...shown];
}
