import { existsSync } from 'node:fs';
import type { Message, RunStatus, Usage } from '@troupejs/core';
import { formatCost, formatTokens } from '@troupejs/kit/text';
import { historyOf } from './history.ts';
import { byConversation, type SessionRecord } from './records.ts';

/** One conversation of a session, with those that it started. */
export interface Transcript {
  readonly id: string;
  readonly agent: string;
  readonly model: string;
  readonly status: RunStatus;
  /** These two cover every message of the conversation, and its descendants. */
  readonly totalUsage: Usage;
  readonly costUsd: number | null;
  /** Where its work is, for as long as that is there. */
  readonly worktree?: { readonly path: string; readonly branch: string };
  readonly messages: readonly Message[];
  readonly children: readonly Transcript[];
}

export function transcriptOf(records: readonly SessionRecord[], id: string): Transcript {
  const startedBy = new Map<string, string[]>();
  for (const record of records) {
    if (record.type !== 'run' || record.parent === undefined || record.conversation === undefined) continue;
    startedBy.set(record.parent, [...(startedBy.get(record.parent) ?? []), record.conversation]);
  }
  const groups = byConversation(records);
  const build = (conversation?: string): Transcript => {
    const own = groups.get(conversation) ?? [];
    // Each is taken once, even if damage has made one its own ancestor.
    groups.delete(conversation);
    const childIds = [...new Set(own.map(({ run }) => run))].flatMap((run) => startedBy.get(run) ?? []);
    return summed(
      conversation ?? id,
      own,
      childIds.flatMap((child) => (groups.has(child) ? build(child) : [])),
    );
  };
  return build();
}

function summed(id: string, own: readonly SessionRecord[], children: readonly Transcript[]): Transcript {
  const spending = [
    ...own.filter((record) => record.type === 'usage'),
    ...children.map(({ totalUsage, costUsd }) => ({ usage: totalUsage, costUsd })),
  ];
  const total = (key: keyof Usage): number => spending.reduce((sum, { usage }) => sum + (usage[key] ?? 0), 0);
  const costs = spending.map(({ costUsd }) => costUsd ?? null);
  const { agent = 'unknown', model = 'unknown' } = own.findLast((record) => record.type === 'run') ?? {};
  const last = own.at(-1);
  return {
    id,
    agent,
    model,
    status: last?.type === 'end' ? last.receipt.status : 'interrupted',
    totalUsage: { input: total('input'), output: total('output'), cached: total('cached') },
    costUsd: costs.every((cost) => cost !== null) ? Number(costs.reduce((a, b) => a + b, 0).toFixed(10)) : null,
    messages: historyOf(own),
    worktree: worktreeIn(own),
    children,
  };
}

function worktreeIn(records: readonly SessionRecord[]): Transcript['worktree'] {
  const made = records.filter((record) => record.type === 'custom').findLast(({ name }) => name === 'worktree');
  const ended = records.findLast((record) => record.type === 'end')?.receipt.worktree;
  const { path, branch } = Object(made?.data ?? ended) as Record<string, unknown>;
  return typeof path === 'string' && existsSync(path) ? { path, branch: String(branch) } : undefined;
}

export function headline({ agent, model, status, totalUsage, costUsd }: Transcript): string {
  const tokens = `${formatTokens(totalUsage.input + totalUsage.output)} tokens`;
  return [`${agent} on ${model}`, status, tokens, formatCost(costUsd)].join(' · ');
}
