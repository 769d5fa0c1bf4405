import { TroupeError } from '@troupejs/core';
import { refuseSessionFlags, type CommandContext } from '@troupejs/kit/contracts';
import { MOST_RUNS } from './record.ts';

export interface Choices {
  /** Empty: each agent's own. */
  readonly models: readonly string[];
  readonly runs: number;
  readonly parallel: number;
  readonly shard?: { readonly number: number; readonly of: number };
}

const MOST_PARALLEL = 64;

export function readChoices({ flags, runOptions }: CommandContext): Choices {
  refuseSessionFlags(runOptions, 'run');
  const models = [(flags.model ?? []) as string | string[]].flat().map((model) => model.trim());
  if (models.includes('')) throw new TroupeError('usage', '--model is empty. Give a value, or leave it out.');
  const { runs = '5', parallel = '4', shard } = flags as Readonly<Record<string, string | undefined>>;
  return {
    models: [...new Set(models)],
    runs: count('--runs', runs, MOST_RUNS),
    parallel: count('--parallel', parallel, MOST_PARALLEL),
    shard: shard === undefined ? undefined : readShard(shard),
  };
}

function count(flag: string, text: string, most: number): number {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  if (value >= 1 && value <= most) return value;
  throw new TroupeError('usage', `${flag} is "${text}". Give a whole number from 1 to ${most}.`);
}

function readShard(text: string): Choices['shard'] {
  const [number, of] = /^(\d+)\s*\/\s*(\d+)$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (number && of && number <= of) return { number, of };
  const hint = number === 0 ? ' Add 1 to an index that starts at 0.' : '';
  throw new TroupeError('usage', `--shard is "${text}". Give K/N, with K from 1 to N, such as 2/4.${hint}`);
}
