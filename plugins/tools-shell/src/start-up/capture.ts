import { statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Run } from '@troupejs/core';
import { isConfined } from '@troupejs/kit/contracts';
import { startProcess } from '@troupejs/kit/process';
import { perConversation, warnOnce } from '@troupejs/kit/tools';
import { confined, shellEnvironment, type Shell } from '../user-shell.ts';
import { waitFor } from '../wait-for.ts';
import { NOTHING_SET, preambleOf, type Report } from './preamble.ts';
import { PARTS, PATIENCE_SECONDS, reportingArguments, startUpFiles } from './script.ts';

const MAX_REPORT_CHARACTERS = 8_000_000;

const preamblesIn = perConversation(() => new Map<string, Promise<string>>());

/**
 * The lines that give a plain shell what the user's start-up files set. The files run once, in a shell of their own, and
 * again when one of them changes.
 */
export async function preambleFor(shell: Shell, run: Run): Promise<string> {
  const { environment } = run.services;
  const changed = startUpFiles(shell, environment).map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs);
  const key = JSON.stringify([changed, await isConfined(run), run.agent.shellEnv]);
  const preambles = preamblesIn(run.root.conversation);
  let preamble = preambles.get(key);
  if (!preamble) {
    preamble = capture(shell, run).then((report) => preambleOf(report, shell, run));
    preambles.set(key, preamble);
    preamble.catch(() => preambles.delete(key));
  }
  await waitFor(preamble, Infinity, run.signal);
  run.signal.throwIfAborted();
  return preamble;
}

async function capture(shell: Shell, run: Run): Promise<Report> {
  const { file, args, release } = await confined(
    { file: shell.file, args: reportingArguments(shell, run.services.environment) },
    run,
  );
  const started = performance.now();
  let text = '';
  try {
    const group = await startProcess(file, args, {
      cwd: run.cwd,
      env: shellEnvironment(run),
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    run.root.conversation.onClose(() => group.end(0));
    // What the files start may keep the output open, so the report has to say where it ends.
    const whole = (async () => {
      for await (const piece of (group.child.stdout as Readable).setEncoding('utf8')) {
        text += piece;
        if (text.endsWith('\0end\0') || text.length > MAX_REPORT_CHARACTERS) return;
      }
    })();
    await waitFor(whole, (PATIENCE_SECONDS + 3) * 1000);
    await group.end(0);
  } finally {
    release?.();
  }

  const parts = partsOf(text);
  const isLate = performance.now() - started > PATIENCE_SECONDS * 1000;
  if (parts.has('before') && (isLate || !parts.has('end'))) {
    const outcome = parts.has('end') ? 'only what they had set by then' : 'nothing that they set';
    const problem = `did not finish within ${PATIENCE_SECONDS} s, or ended the shell`;
    warnOnce(
      run,
      `Your ${shell.kind} start-up files ${problem}, so commands get ${outcome}. Skip what waits for input when CI is set.`,
    );
  }
  if (!parts.has('end')) return NOTHING_SET;
  const pairs = (part: string): Map<string, string> =>
    new Map(
      parts.get(part)?.map((record) => [record.slice(0, record.indexOf('=')), record.slice(record.indexOf('=') + 1)]),
    );
  return {
    before: pairs('before'),
    exported: pairs('exported'),
    variables: pairs('variables'),
    functions: parts.get('functions') ?? [],
  };
}

function partsOf(text: string): Map<string, string[]> {
  const parts = new Map<string, string[]>();
  let records: string[] = [];
  for (const record of text.split('\0')) {
    if (PARTS.some((part) => part === record)) parts.set(record, (records = []));
    else records.push(record);
  }
  return parts;
}
