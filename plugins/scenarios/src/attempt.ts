import type { Runtime } from '@troupejs/core';
import { readTextFile } from '@troupejs/kit/files';
import { placeIn } from './copy.ts';
import { failureOf } from './expected-command.ts';
import { play, type Direction, type Outcome } from './play.ts';
import type { Scenario } from './scenario.ts';
import { NEEDS_TRUST } from './stage.ts';
import { firstDifference } from './verify.ts';

export interface Attempt {
  readonly outcome: Outcome;
  /** Absent when it passed. */
  readonly difference?: string;
}

/** Plays a scenario once, and holds what happened against what it expects. */
export async function attempt(scenario: Scenario, stage: Runtime, direction: Direction): Promise<Attempt> {
  const { expect: expected = {} } = scenario;
  const before = await readExpectedFiles(scenario, stage);
  const outcome = await play(scenario, stage, direction);
  if (outcome.calls.some(({ refusal }) => refusal?.startsWith(NEEDS_TRUST))) {
    return { outcome, difference: NEEDS_TRUST };
  }
  const after = await readExpectedFiles(scenario, stage).catch((error: Error) => error);
  if (after instanceof Error) return { outcome, difference: after.message };

  const states = new Map([...after].map(([name, text]) => [name, { before: before.get(name), after: text }]));
  const difference = firstDifference(expected, outcome, states);
  if (difference !== undefined || expected.command === undefined) return { outcome, difference };
  return { outcome, difference: await failureOf(expected.command, stage, direction.signal) };
}

export async function readExpectedFiles(scenario: Scenario, stage: Runtime): Promise<Map<string, string | undefined>> {
  const texts = new Map<string, string | undefined>();
  for (const name of Object.keys(scenario.expect?.files ?? {})) {
    texts.set(name, readTextFile(await placeIn(stage.environment.projectRoot, name)));
  }
  return texts;
}
