import { matchesWildcard } from '@troupejs/core';
import type { ModelFacts, Price, Tokens } from './protocol.ts';

const DATE_SUFFIX = /-\d{4}-?\d\d-?\d\d$/;
/** A Claude model's own name, inside a cloud's or a gateway's id for it. */
const CLAUDE_NAME = /claude-[a-z]+-\d+([.-]\d\d?(?!\d))?/;
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const OWN_DEFAULT = ['auto', 'default', 'adaptive'];

/** A row of a price table, in US dollars for a million tokens. */
export function usd(
  [input, output, cacheRead, cacheWrite]: readonly [number, number, number?, number?],
  long?: Price['long'],
): ModelFacts {
  return { price: { input, output, cacheRead, cacheWrite, long } };
}

/** The names under which a table may know an id, the most exact first. */
export function namesOf(id: string): string[] {
  return [id, id.replace(DATE_SUFFIX, ''), CLAUDE_NAME.exec(id)?.[0].replace('.', '-') ?? id];
}

export function factsOf(id: string, tables: readonly (Readonly<Record<string, ModelFacts>> | undefined)[]): ModelFacts {
  const names = namesOf(id);
  return tables
    .flatMap((table) => Object.entries(table ?? {}))
    .filter(([pattern]) => names.some((name) => matchesWildcard(pattern, name)))
    .reduce((facts, [, more]) => ({ ...facts, ...more }), {});
}

export function costOf({ input, output, cacheRead, cacheWrite }: Tokens, price: Price): number {
  const factor = price.long && input > price.long.above ? price.long : { input: 1, output: 1 };
  const rates = price.tiers?.findLast(({ above }) => input > above) ?? price;
  const prompt =
    (input - cacheRead - cacheWrite) * rates.input +
    cacheRead * (rates.cacheRead ?? rates.input) +
    cacheWrite * (rates.cacheWrite ?? rates.input);
  return (prompt * factor.input + output * rates.output * factor.output) / 1e6;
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
