import { messageOf, TroupeError } from '@troupejs/core';
import { readTextFile } from '@troupejs/kit/files';
import { en } from 'zod/locales';
import * as z from 'zod/mini';

export const VERSION = 1;
export const MOST_RUNS = 1000;
const LARGEST_REPORT = 256 * 1024 * 1024;

const cost = z.nullable(z.number());
/** A scenario on a model. Its path is from the project's root. */
const pairing = z.object({ scenario: z.string(), path: z.string(), model: z.string() });

const trial = z.object({
  path: z.string(),
  model: z.string(),
  /** From 1. */
  run: z.int(),
  passed: z.boolean(),
  difference: z.optional(z.string()),
  status: z.string(),
  costUsd: cost,
  turns: z.number(),
  seconds: z.number(),
  session: z.optional(z.string()),
});

const evaluation = z.object({
  version: z.literal(VERSION),
  /** The whole plan, of which a shard does a part. */
  plan: z.object({ runs: z.int().check(z.gte(1), z.lte(MOST_RUNS)), pairings: z.array(pairing) }),
  shard: z.optional(z.string()),
  stopped: z.optional(z.enum(['interrupted', 'cost'])),
  /** Also that of the runs that were cut short, which are not among the trials. */
  costUsd: cost,
  trials: z.array(trial),
});

export type Pairing = z.infer<typeof pairing>;
export type Trial = z.infer<typeof trial>;
/** What a report stores. All else in it is worked out from this. */
export type Evaluation = z.infer<typeof evaluation>;

export function isOf({ path, model }: Pick<Pairing, 'path' | 'model'>): (trial: Trial) => boolean {
  return (each) => each.path === path && each.model === model;
}

export function readEvaluation(path: string): Evaluation {
  const refusal = (problem: string): TroupeError => new TroupeError('bad-report', `The report ${path} ${problem}`);
  const remedy = 'Make one with "troupe agent eval --report FILE".';
  const text = readTextFile(path, { maxBytes: LARGEST_REPORT });
  if (text === undefined) throw refusal(`does not exist. ${remedy}`);
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch (error) {
    throw refusal(`is not JSON: ${messageOf(error)}. ${remedy}`);
  }
  if (typeof data?.version === 'number' && data.version > VERSION)
    throw refusal('is from a newer Troupe. Update this one.');
  const parsed = evaluation.safeParse(data, { error: en().localeError });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refusal(`is not that of an evaluation (${issue?.path.join('.')}: ${issue?.message}). ${remedy}`);
}
