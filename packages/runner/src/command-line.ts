import { messageOf, TroupeError, type Runtime } from '@troupejs/core';
import { maskSecrets, type Terminal } from '@troupejs/kit/contracts';
import { plainText, safeJson } from '@troupejs/kit/text';
import { createTroupe, type TroupeOptions } from './create-troupe.ts';
import { readStart } from './flags/look-ahead.ts';
import { dispatch } from './program.ts';

export interface CommandLineOptions extends Pick<TroupeOptions, 'plugins' | 'cwd' | 'env'> {
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
}

/** Runs one command line to its end, and gives the exit code. It never throws. */
export async function runCommandLine(argv: readonly string[], options: CommandLineOptions): Promise<number> {
  const { terminal, signal } = options;
  const { wantsJson, ...start } = readStart(argv);
  let runtime: Runtime | undefined;
  let exitCode: number | undefined;
  try {
    runtime = await createTroupe({ ...options, ...start });
    try {
      exitCode = await dispatch(argv, runtime, terminal, signal);
      return exitCode;
    } finally {
      await runtime.close();
    }
  } catch (error) {
    if (signal.aborted) return 130;
    const masked = (text: string): string => (runtime ? maskSecrets(runtime, text) : text);
    const isBug = !TroupeError.is(error) && !(error instanceof Error && 'syscall' in error);
    const text = isBug && error instanceof Error ? (error.stack ?? error.message) : messageOf(error);
    terminal.stderr.write(`error: ${plainText(masked(text))}\n`);
    // A command that has ended has printed its own JSON.
    if (wantsJson && exitCode === undefined) {
      const code = TroupeError.is(error) ? error.code : 'unexpected';
      terminal.stdout.write(
        `${safeJson({ type: 'error', status: 'failed', code, reason: masked(messageOf(error)) })}\n`,
      );
    }
    return TroupeError.is(error) ? 2 : 1;
  }
}
