import { parseArgs } from 'node:util';
import { messageOf, TroupeError, type Runtime } from '@troupejs/core';
import { maskSecrets, type Terminal } from '@troupejs/kit/contracts';
import { plainText } from '@troupejs/kit/text';
import { createTroupe, type TroupeOptions } from './create-troupe.ts';
import { dispatch } from './program.ts';

export interface CommandLineOptions extends Pick<TroupeOptions, 'plugins' | 'cwd' | 'env'> {
  readonly terminal: Terminal;
  readonly signal: AbortSignal;
}

/** Runs one command line to its end, and gives the exit code. It never throws. */
export async function runCommandLine(argv: readonly string[], options: CommandLineOptions): Promise<number> {
  const { terminal, signal } = options;
  let runtime: Runtime | undefined;
  try {
    runtime = await createTroupe({ ...options, ...startFlags(argv) });
    try {
      return await dispatch(argv, runtime, terminal, signal);
    } finally {
      await runtime.close();
    }
  } catch (error) {
    const isBug = !TroupeError.is(error) && !(error instanceof Error && 'syscall' in error);
    const text = isBug && error instanceof Error ? (error.stack ?? error.message) : messageOf(error);
    if (signal.aborted) return 130;
    terminal.stderr.write(`error: ${plainText(runtime ? maskSecrets(runtime, text) : text)}\n`);
    return TroupeError.is(error) ? 2 : 1;
  }
}

/** The plugins decide which commands and flags exist, so these two are read ahead of the rest. */
function startFlags(argv: readonly string[]): Pick<TroupeOptions, 'load' | 'trust'> {
  const options = { plugin: { type: 'string', multiple: true }, trust: { type: 'boolean' } } as const;
  const { values } = parseArgs({ args: [...argv], options, strict: false });
  return { load: values.plugin?.filter((each) => typeof each === 'string'), trust: values.trust === true };
}
