import type { Receipt, ToolCall } from '@troupejs/core';
import type { Paint } from './paint.ts';
import { oneLine } from './terminal.ts';

/** Across the formats, the arguments that best say what a call is about, the most telling first. */
const TELLING = [/^command$/, /^(subagent_type|profile|agent)$/, /^(pattern|query|url)$/, /path$/i, /^(name|id)$/];

/** A call in one line: its name and its most telling argument. */
export function describeCall({ name, input }: Pick<ToolCall, 'name' | 'input'>, width = 100): string {
  const texts = textArguments(input);
  const [, subject = ''] = TELLING.map((key) => texts.find(([each]) => key.test(each))).find(Boolean) ?? texts[0] ?? [];
  return oneLine(`${name} ${subject}`, width);
}

function textArguments(input: unknown): [string, string][] {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return [];
  return Object.entries(input).flatMap(([key, value]) =>
    typeof value === 'string' ? [[key, value]] : textArguments(value),
  );
}

export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  return count < 1_000_000 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1_000_000).toFixed(1)}M`;
}

export function formatCost(usd: number | null): string {
  return usd === null ? 'price unknown' : `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A line for each run of a tree. */
export function receiptTree(receipt: Receipt, paint: Paint): string[] {
  const { status, totalUsage, filesChanged, commands, denials, children } = receipt;
  const facts = [
    receipt.requestedModel && oneLine(`${receipt.model} in place of ${receipt.requestedModel}`, 200),
    `${formatTokens(totalUsage.input + totalUsage.output)} tokens`,
    formatCost(receipt.costUsd),
    filesChanged.length > 0 && `changed ${oneLine(filesChanged.join(', '), 60)}`,
    commands.length > 0 && plural(commands.length, 'command'),
    denials.length > 0 && `${denials.length} refused`,
  ];
  const head = `${oneLine(receipt.agent)} ${paint(status === 'done' ? 'green' : 'red', status)}`;
  const below = children.flatMap((child, index) => {
    const [first, rest] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return receiptTree(child, paint).map((line, row) => paint('dim', row === 0 ? first : rest) + line);
  });
  return [`${head} ${paint('dim', `· ${facts.filter(Boolean).join(' · ')}`)}`, ...below];
}
