import type { PluginUse } from '@troupejs/core';
import { runCommandLine } from './command-line.ts';

/** Runs Troupe as this process, with the given plugins besides the runner's own. */
export async function main(plugins: readonly PluginUse[]): Promise<void> {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => (stop.signal.aborted ? process.exit(130) : stop.abort()));
  }
  // Once nobody reads the output, as after `| head`, there is no point in going on.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.stderr.write(`error: cannot write the output: ${error.message}\n`);
    process.exitCode = error.code === 'EPIPE' ? process.exitCode : 1;
    stop.abort();
  });
  process.stderr.on('error', () => undefined);
  const exitCode = await runCommandLine(process.argv.slice(2), { plugins, terminal: process, signal: stop.signal });
  process.exitCode ??= exitCode;
}
