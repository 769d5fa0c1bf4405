import { existsSync } from 'node:fs';
import type { Run, ToolResult } from '@troupejs/core';
import { oneLine } from '@troupejs/kit/text';
import { mayRead, shownPath } from '@troupejs/kit/tools';
import { linesOf } from './ask-at.ts';
import { diagnose, type Problem } from './diagnose.ts';
import { runningServerFor } from './pool.ts';
import { withSession } from './session.ts';

const MOST_FILES = 10;
const MOST_ERRORS = 20;
/** For all the files, before the change and again after it. */
const PATIENCE_MS = 8000;
const SILENCE_MS = 2000;

/** With the text of its line, by which it is known again after lines have moved. */
type Finding = Problem & { readonly source: string };
/** A file is absent when its server gave no answer. */
type Findings = ReadonlyMap<string, readonly Finding[]>;

export async function withNewErrors(
  paths: readonly string[],
  run: Run,
  change: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const readable: string[] = [];
  // An error quotes the code that it is about.
  for (const path of new Set(paths))
    if (readable.length < MOST_FILES && (await mayRead(run, path))) readable.push(path);
  const before = await errorsIn(readable, run);
  const result = await change();
  if (result.isError || result.changes?.length === 0) return result;
  const after = await errorsIn([...before.keys()], run);

  const added = [...after].flatMap(([path, now]) =>
    newIn(now, before.get(path) ?? []).map(
      ({ line, column, message }) => `${shownPath(run, path)}:${line}:${column}: ${oneLine(message, 400)}`,
    ),
  );
  const unchecked = readable.filter((path) => !after.has(path)).map((path) => shownPath(run, path));
  const lines = [
    ...(added.length > 0 ? ['The language server reports new errors:', ...added.slice(0, MOST_ERRORS)] : []),
    ...(added.length > MOST_ERRORS ? [`[${added.length - MOST_ERRORS} more are left out.]`] : []),
    ...(unchecked.length > 0 ? [`[The language server gave no answer about ${unchecked.join(', ')}.]`] : []),
  ];
  return lines.length > 0
    ? { ...result, content: [...result.content, { type: 'text', text: lines.join('\n') }] }
    : result;
}

async function errorsIn(paths: readonly string[], run: Run): Promise<Findings> {
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const findings = new Map<string, readonly Finding[]>();
  for (const path of paths) {
    const found = existsSync(path) ? await ask(path, run, signal).catch(() => undefined) : [];
    if (found) findings.set(path, found);
  }
  return findings;
}

async function ask(path: string, run: Run, signal: AbortSignal): Promise<Finding[] | undefined> {
  const server = runningServerFor(path, run);
  if (!server) return undefined;
  return withSession(server, run, async (session) => {
    const problems = await diagnose(session, path, signal, SILENCE_MS);
    const lines = linesOf(session.open(path).getText());
    return problems.flatMap((each) =>
      each.severity === 'error' ? { ...each, source: lines[each.line - 1]?.trim() ?? '' } : [],
    );
  });
}

/** An old error is paired first with one on the same line of text, and failing that with any that reads the same. */
function newIn(now: readonly Finding[], before: readonly Finding[]): Finding[] {
  const old = [...before];
  const isOld = (finding: Finding, ...keys: (keyof Finding)[]): boolean => {
    const index = old.findIndex((each) => keys.every((key) => each[key] === finding[key]));
    return index >= 0 && old.splice(index, 1).length > 0;
  };
  return now.filter((each) => !isOld(each, 'message', 'source')).filter((each) => !isOld(each, 'message'));
}
