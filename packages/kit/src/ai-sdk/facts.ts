import { matchesWildcard } from '@troupejs/core';
import type { ModelFacts, Price } from './protocol.ts';

const DATE_SUFFIX = /-\d{4}-?\d\d-?\d\d$/;
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const OWN_DEFAULT = ['auto', 'default', 'adaptive'];

/** A row of a price table, in US dollars for a million tokens. */
export function usd(
  [input, output, cacheRead, cacheWrite]: readonly [number, number, number?, number?],
  long?: Price['long'],
): ModelFacts {
  return { price: { input, output, cacheRead, cacheWrite, long } };
}

export function factsOf(id: string, tables: readonly (Readonly<Record<string, ModelFacts>> | undefined)[]): ModelFacts {
  const names = [id, id.replace(DATE_SUFFIX, '')];
  return tables
    .flatMap((table) => Object.entries(table ?? {}))
    .filter(([pattern]) => names.some((name) => matchesWildcard(pattern, name)))
    .reduce((facts, [, more]) => ({ ...facts, ...more }), {});
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export function costOf({ input, output, cacheRead, cacheWrite }: Tokens, price: Price): number {
  const factor = price.long && input > price.long.above ? price.long : { input: 1, output: 1 };
  const prompt =
    (input - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cacheRead ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input);
  return (prompt * factor.input + output * price.output * factor.output) / 1e6;
}

export function isEffortChosen(effort: string | undefined): effort is string {
  return effort !== undefined && !OWN_DEFAULT.includes(effort);
}

/** The nearest level that the model takes, rounding down. Reasoning is off only when that is what was asked. */
export function clampEffort(wanted: string, levels: readonly string[] = []): string | undefined {
  if (levels.includes(wanted)) return wanted;
  if (!EFFORTS.includes(wanted)) return undefined;
  const usable = levels.filter((level) => EFFORTS.indexOf(level) > 0);
  return usable.findLast((level) => EFFORTS.indexOf(level) < EFFORTS.indexOf(wanted)) ?? usable[0];
}
