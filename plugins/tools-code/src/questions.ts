import { fileURLToPath } from 'node:url';
import type { ToolContext } from '@troupejs/core';
import type { CodePosition } from '@troupejs/kit/contracts';
import { oneLine } from '@troupejs/kit/text';
import { agreedPath, reads, shownPath } from '@troupejs/kit/tools';
import type { Hover } from 'vscode-languageserver-protocol';
import { askAt, linesOf, locationsOf, type Places } from './ask-at.ts';
import { diagnose } from './diagnose.ts';
import { serverFor, type CodeOptions } from './servers.ts';
import { readSource, withSession } from './session.ts';

const MOST_LINES = 200;
const LONGEST_HOVER = 10_000;

type Question = (at: CodePosition, context: ToolContext, options: CodeOptions) => Promise<string>;

export const definition: Question = async (at, context, options) => {
  const places = await ask<Places>('textDocument/definition', {}, at, context, options);
  return (await describePlaces(places, context)) || 'No definition was found.';
};

export const usages: Question = async (at, context, options) => {
  const more = { context: { includeDeclaration: true } };
  const places = await ask<Places>('textDocument/references', more, at, context, options);
  return (await describePlaces(places, context)) || 'No uses were found.';
};

export const hover: Question = async (at, context, options) => {
  const { contents = [] } = (await ask<Hover>('textDocument/hover', {}, at, context, options)) ?? {};
  const parts = [contents].flat().map((part) => (typeof part === 'string' ? part : part.value));
  const text = parts.join('\n\n').trim() || 'Nothing is known about it.';
  return text.length > LONGEST_HOVER ? `${text.slice(0, LONGEST_HOVER).toWellFormed()}\n[The rest is cut.]` : text;
};

export const diagnostics: Question = async ({ path }, context, options) => {
  const { run } = context;
  const realPath = agreedPath(context, await reads(run, path));
  const server = serverFor(realPath, options, run.services);
  const problems = await withSession(server, run, (session) => diagnose(session, realPath, run.signal));
  const lines = problems.map(
    (each) => `${path}:${each.line}:${each.column}: ${each.severity}: ${oneLine(each.message, 500)}`,
  );
  return capped(lines) || 'No problems.';
};

async function ask<Result>(
  method: string,
  more: object,
  ...[at, context, options]: Parameters<Question>
): Promise<Result | null> {
  const { run } = context;
  const realPath = agreedPath(context, await reads(run, at.path));
  const server = serverFor(realPath, options, run.services);
  return withSession(server, run, (session) => askAt(session, method, { realPath, at, signal: run.signal }, more));
}

async function describePlaces(places: Places | null, context: ToolContext): Promise<string> {
  const byFile = new Map<string, number[]>();
  for (const { uri, range } of locationsOf(places)) byFile.set(uri, [...(byFile.get(uri) ?? []), range.start.line]);
  const lines: string[] = [];
  let withheld = 0;
  for (const [uri, numbers] of [...byFile].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const path = uri.startsWith('file:') ? fileURLToPath(uri) : undefined;
    if (path === undefined || !(await context.permits(await reads(context.run, path)))) withheld += numbers.length;
    else lines.push(...excerpts(path, numbers).map((line) => `${shownPath(context.run, path)}:${line}`));
  }
  const note =
    withheld > 0 ? `[${withheld} more in files that this call may not read, such as those outside the workspace.]` : '';
  return [capped(lines), note].filter(Boolean).join('\n');
}

function excerpts(path: string, numbers: readonly number[]): string[] {
  let source: string[] = [];
  try {
    source = linesOf(readSource(path));
  } catch {
    // The place in a huge or foreign-encoded file is still worth giving.
  }
  return [...new Set(numbers)].sort((a, b) => a - b).map((line) => `${line + 1}: ${oneLine(source[line] ?? '', 200)}`);
}

function capped(lines: readonly string[]): string {
  const note = lines.length > MOST_LINES ? [`[${lines.length - MOST_LINES} more are left out.]`] : [];
  return [...lines.slice(0, MOST_LINES), ...note].join('\n');
}
