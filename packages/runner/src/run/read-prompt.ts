import { fstatSync } from 'node:fs';
import { addAbortSignal, type Readable } from 'node:stream';
import { TroupeError } from '@troupejs/core';
import type { CommandContext } from '@troupejs/kit/contracts';
import { encodingOf } from '@troupejs/kit/files';

const MOST_INPUT_MIB = 4;
const PATIENCE_MS = 1_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `undefined` when the time limit of a run passes before the input ends. */
export async function readPromptInTime(context: CommandContext): Promise<string | undefined> {
  const { timeoutSeconds = Infinity } = {
    ...context.runtime.environment.settings.limits,
    ...context.runOptions.limits,
  };
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
  try {
    return await readPrompt({ ...context, signal: AbortSignal.any([context.signal, late.signal]) });
  } catch (error) {
    if (late.signal.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** The arguments, followed by whatever is piped in. */
async function readPrompt(context: CommandContext): Promise<string> {
  const typed = context.args.join(' ').trim();
  const piped = isDevice(context.terminal.stdin) ? '' : await readPiped(context, typed !== '');
  const prompt = [typed, piped.trimEnd()].filter((part) => part.trim() !== '').join('\n\n');
  if (prompt) return prompt;
  throw new TroupeError(
    'usage',
    'There is no prompt. Give one as an argument, or pipe it in: troupe run "Fix the test"',
  );
}

/** A terminal or /dev/null, from which no prompt comes. */
function isDevice({ isTTY, fd }: { readonly isTTY?: boolean; readonly fd?: number }): boolean {
  return isTTY === true || (fd !== undefined && fstatSync(fd, { bigint: true }).isCharacterDevice());
}

async function readPiped({ terminal, signal }: CommandContext, hasPrompt: boolean): Promise<string> {
  const stdin = addAbortSignal(signal, terminal.stdin as Readable & { fd?: number });
  const unused = new Error('unused');
  const timer = setTimeout(() => {
    // A shell's pipe may be slow, and is waited for. A socket is what a parent program leaves open by default.
    if (hasPrompt && stdin.fd !== undefined && fstatSync(stdin.fd, { bigint: true }).isSocket()) {
      terminal.stderr.write('warning: nothing came on standard input within a second, so it is not read.\n');
      stdin.destroy(unused);
    } else terminal.stderr.write('Waiting for standard input to end. If there is none, add "< /dev/null".\n');
  }, PATIENCE_MS);

  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of stdin as AsyncIterable<Buffer>) {
      clearTimeout(timer);
      chunks.push(chunk);
      if ((bytes += chunk.length) <= MOST_INPUT_MIB * 1024 * 1024) continue;
      throw new TroupeError(
        'usage',
        `The piped input is over ${MOST_INPUT_MIB} MiB. Save it, and name the file in the prompt.`,
      );
    }
  } catch (error) {
    if (error !== unused) throw error;
  } finally {
    clearTimeout(timer);
  }
  const input = Buffer.concat(chunks);
  const text = new TextDecoder(encodingOf(input)).decode(input);
  if (text.split('\0').length * 4 <= text.length || !text.includes('\0')) return text;
  throw new TroupeError(
    'usage',
    'The piped input is binary, or UTF-16 without a byte-order mark. Pipe it in as UTF-8.',
  );
}
