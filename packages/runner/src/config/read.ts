import { basename, extname } from 'node:path';
import { messageOf, TroupeError } from '@troupejs/core';
import type { DataNode } from '@troupejs/kit/frontmatter';
import { en } from 'zod/locales';
import type { core } from 'zod/mini';
import { configSchema, type Config } from './schema.ts';

const MOST_VALUES = 20_000;

export async function parseConfig(path: string, text: string): Promise<Config> {
  try {
    const loaded = text.trim() === '' ? {} : await load(path, text);
    const data = basename(path) === 'package.json' ? (loaded as { troupe: unknown }).troupe : (loaded ?? {});
    const parsed = configSchema.safeParse(plainData(data), { error: en().localeError });
    if (parsed.success) return parsed.data;
    throw new Error(`${parsed.error.issues.map(describe).join('; ')}. Correct it.`);
  } catch (cause) {
    throw new TroupeError('bad-config', `The configuration in ${path} is broken: ${messageOf(cause)}`, { cause });
  }
}

/**
 * Uses cosmiconfig's loaders but not its explorer, because making an explorer runs `.config/config.cjs` from the working
 * folder, and its `$import` runs scripts, before anyone could be asked about trust.
 */
async function load(path: string, text: string): Promise<unknown> {
  const extension = extname(path) || 'noExt';
  if (extension.startsWith('.json')) return loadJson(text);
  const { defaultLoaders } = await import('cosmiconfig');
  return defaultLoaders[extension as keyof typeof defaultLoaders](path, text);
}

async function loadJson(text: string): Promise<unknown> {
  const { data, problem } = (await import('@troupejs/kit/jsonc')).parseJson(text, false);
  if (!problem) {
    refuseRepeatedLimits(data?.children?.get('troupe') ?? data);
    return data?.value;
  }
  if (problem.line === undefined) throw new Error(`${problem.reason}.`);
  throw new Error(`It is not valid JSON at line ${problem.line} (${problem.reason}). Correct it.`);
}

/** JSON keeps only the last value of a key, which would drop the rules in the earlier one. */
function refuseRepeatedLimits(node: DataNode | undefined): void {
  for (const key of ['permissions', 'limits', 'deny', 'ask']) {
    const child = node?.children?.get(key);
    if (child?.repeated) throw new Error(`"${key}" is given again at line ${child.line}. Merge the two.`);
    if (child) refuseRepeatedLimits(child);
  }
}

/** YAML aliases can make a small file stand for billions of values, so they are counted as they are copied. */
function plainData(data: unknown): unknown {
  let values = 0;
  const json = JSON.stringify(data, (key, value: unknown) => {
    if (++values > MOST_VALUES) throw new Error(`It holds more than ${MOST_VALUES} values. Simplify its aliases.`);
    if (key === '__proto__') throw new Error('"__proto__" cannot be a key. Remove it.');
    // A heading with nothing under it, as when all its lines are commented out.
    return value === null && Object.hasOwn(data as object, key) ? undefined : value;
  });
  return JSON.parse(json);
}

function describe(issue: core.$ZodIssue): string {
  const known = issue.code === 'unrecognized_keys' && issue.path.length === 0;
  const hint = known ? ` (the keys are ${Object.keys(configSchema.shape).slice(2).join(', ')})` : '';
  return [issue.path.join('.'), issue.message + hint].filter(Boolean).join(': ');
}
