import { createInterface } from 'node:readline';
import { slots, TroupeError, type Provider, type Runtime } from '@troupejs/core';
import { providerDirectorySlot, type CommandContext } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { plainText } from '@troupejs/kit/text';
import type { KeyFile } from './key-file.ts';

const LONGEST_INPUT = 16 * 1024;

/** Those that take a key, as the other tools' settings have changed them. */
async function providersOf(runtime: Runtime): Promise<Provider[]> {
  await runtime.agents.load();
  const all = runtime.find(providerDirectorySlot)?.providers().byName.values() ?? runtime.all(slots.provider);
  return [...new Set(all)].filter((provider) => 'missing' in provider);
}

export async function login(context: CommandContext, keys: KeyFile): Promise<number> {
  const { runtime, terminal } = context;
  const name = context.args[0]?.toLowerCase() ?? '';
  const known = (await providersOf(runtime)).map((provider) => provider.name);
  const provider = known.find((each) => each.toLowerCase() === name);
  // The argument is not repeated, because it may be a key given in the wrong place.
  if (!provider)
    throw new TroupeError('unknown-provider', `There is no such provider. Name one of: ${known.join(', ')}.`);
  const key = terminal.stdin.isTTY ? await askUnseen(`Key for ${provider}: `, context) : await readPiped(context);
  if (context.signal.aborted || key === undefined) return 130;
  await keys.set(provider, key);
  const place = displayPath(keys.file.path, runtime.environment);
  terminal.stdout.write(`Stored the key for ${provider} in ${place}. A key in the environment still comes first.\n`);
  return 0;
}

export async function list({ runtime, terminal }: CommandContext, keys: KeyFile): Promise<number> {
  const providers = await providersOf(runtime);
  const names = [...new Set([...providers.map(({ name }) => name), ...keys.file.entries().keys()])];
  const width = Math.max(...names.map((name) => name.length));
  for (const name of names) {
    const provider = providers.find((each) => each.name === name);
    const state = provider ? (provider.missing?.() ?? 'ready') : 'not installed';
    terminal.stdout.write(plainText(`${name.padEnd(width)}  ${state}${keys.get(name) ? ' (key stored)' : ''}\n`));
  }
  return 0;
}

export async function logout({ args: [name = ''], terminal }: CommandContext, keys: KeyFile): Promise<number> {
  const stored = [...keys.file.entries().keys()];
  const provider = stored.find((each) => each.toLowerCase() === name.toLowerCase());
  if (!provider)
    throw new TroupeError('no-key', `No key is stored under that name. Stored: ${stored.join(', ') || 'none'}.`);
  await keys.file.set(provider, undefined);
  terminal.stdout.write(`Removed the stored key for ${provider}.\n`);
  return 0;
}

/** With no output of its own, the line editor echoes nothing. */
function askUnseen(question: string, { terminal, signal }: CommandContext): Promise<string | undefined> {
  const editor = createInterface({ input: terminal.stdin, terminal: true, signal });
  terminal.stderr.write(question);
  return new Promise<string | undefined>((resolve) =>
    editor.once('line', resolve).once('close', () => resolve(undefined)),
  ).finally(() => {
    editor.close();
    terminal.stderr.write('\n');
  });
}

async function readPiped({ terminal }: CommandContext): Promise<string> {
  let text = '';
  for await (const piece of terminal.stdin) {
    text += piece.toString();
    if (text.length > LONGEST_INPUT)
      throw new TroupeError('bad-key', 'The input is over 16 KiB. Pipe in the key alone.');
  }
  return text;
}
