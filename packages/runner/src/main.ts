import { fstatSync, writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import type { PluginUse } from '@troupejs/core';
import type { Terminal } from '@troupejs/kit/contracts';
import { runCommandLine } from './command-line.ts';

const INTERRUPTED = 130;
/** After a signal: for the run to end and clean up, and then for a reader to take what is left of the output. */
const [CLEAN_UP_MS, READER_MS] = [15_000, 1000];

/** Runs Troupe as this process, with the given plugins besides the runner's own. */
export async function main(plugins: readonly PluginUse[]): Promise<void> {
  const stop = new AbortController();
  let isDone = false;
  const exitAfter = (ms: number): void => void setTimeout(() => process.exit(INTERRUPTED), ms).unref();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (stop.signal.aborted) process.exit(INTERRUPTED);
      stop.abort();
      exitAfter(isDone ? READER_MS : CLEAN_UP_MS);
    });
  }

  const terminal = ownTerminal();
  let isOutputLost = false;
  // Once nobody reads the output, as after `| head`, there is no point in going on.
  terminal.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    process.exitCode = error.code === 'EPIPE' ? process.exitCode : 1;
    isOutputLost = true;
    stop.abort();
  });
  process.stderr.on('error', () => undefined);
  const exitCode = await runCommandLine(process.argv.slice(2), { plugins, terminal, signal: stop.signal });
  process.exitCode ??= exitCode;
  isDone = true;
  if (stop.signal.aborted && !isOutputLost) exitAfter(READER_MS);
}

/** Into a file, Node's own stream takes a short write for a whole one, and so says nothing of a disk that is full. */
function ownTerminal(): Terminal {
  // After a plain `stat` of a pipe, Node's loader stops following links, and a plugin would miss its dependencies.
  if (!fstatSync(1, { bigint: true }).isFile()) return process;
  const stdout = new Writable({
    write(chunk: Buffer, _, done) {
      try {
        writeFileSync(1, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
  return {
    get stdin() {
      return process.stdin;
    },
    stdout,
    stderr: process.stderr,
  };
}
