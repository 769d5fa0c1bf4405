import { parseArgs } from 'node:util';
import type { Runtime } from '@troupejs/core';
import { commandSlot, runFlagSlot } from '@troupejs/kit/contracts';
import { Option } from 'commander';
import type { TroupeOptions } from '../create-troupe.ts';
import { runCommand } from '../run/command.ts';
import { ownFlags, startFlags } from './own.ts';
import { runFlags } from './run-flags.ts';

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

export interface Start extends Pick<TroupeOptions, 'load' | 'trust' | 'configRef'> {
  readonly wantsJson: boolean;
}

/** Tells flags from their values and from other arguments. It judges none of them. */
function tokensOf(argv: readonly string[], shared: readonly Option[]): Token[] {
  const known = [...shared, ...startFlags(), ...(runCommand.flags ?? []).map(({ flags }) => new Option(flags))];
  const options = known.map(({ long = '', short, required }) => {
    const option = { type: required ? 'string' : 'boolean', ...(short && { short: short.slice(1) }) } as const;
    return [long.slice(2), option] as const;
  });
  return parseArgs({ args: [...argv], options: Object.fromEntries(options), strict: false, tokens: true }).tokens;
}

/** The plugins decide which commands and flags exist, so what is needed before they load is read ahead of the rest. */
export function readStart(argv: readonly string[]): Start {
  const given = tokensOf(argv, ownFlags()).filter((token) => token.kind === 'option');
  const has = (wanted: string): boolean => given.some(({ name, value }) => name === wanted && value === undefined);
  const valuesOf = (...names: string[]): string[] =>
    given.flatMap(({ name, value }) => (names.includes(name) ? (value ?? []) : []));
  return {
    load: valuesOf('plugin'),
    trust: has('trust'),
    configRef: valuesOf('config-ref').at(-1),
    wantsJson: has('json') || /^(stream-)?json$/.test(valuesOf('output', 'output-format').at(-1) ?? ''),
  };
}

/** The same command line as the parser wants it: `-p` becomes `run`, and each value of a list gets its own flag. */
export function spellOut(argv: readonly string[], runtime: Runtime): string[] {
  const lists = new Map(runtime.all(runFlagSlot).map((flag) => [new Option(flag.flags).name(), flag]));
  const commands = new Set(runtime.all(commandSlot).map(({ name }) => name.split(' ')[0]));
  const words = [...argv];
  let [isPrint, hasCommand] = [false, false];
  let latest: string | undefined;
  for (const token of tokensOf(argv, runFlags(runtime))) {
    if (token.kind === 'option-terminator') break;
    if (token.kind === 'option') {
      isPrint ||= token.name === 'print' && !hasCommand;
      latest = token.name;
    } else if (!isPrint && !hasCommand && commands.has(token.value)) {
      hasCommand = true;
      latest = undefined;
    } else if (latest !== undefined && lists.get(latest)?.continues?.(token.value)) {
      words[token.index] = `--${latest}=${token.value}`;
    } else latest = undefined;
  }
  return isPrint ? ['run', ...words] : words;
}
