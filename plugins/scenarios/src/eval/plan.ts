import { relative } from 'node:path';
import { TroupeError, type RunOptions } from '@troupejs/core';
import { displayPath } from '@troupejs/kit/files';
import { readScenario, type Scenario } from '../scenario.ts';
import { onStage, type Setting } from '../stage.ts';
import type { Choices } from './choices.ts';
import type { Pairing } from './record.ts';
import { rehearse } from './rehearse.ts';

export interface Entry {
  readonly pairing: Pairing;
  readonly scenario: Scenario;
  readonly options: RunOptions;
}

export interface Job extends Entry {
  readonly run: number;
}

/** Each scenario on each model, in an order that is the same on every machine. Whatever could not start is refused here. */
export async function plan(
  paths: readonly string[],
  models: Choices['models'],
  given: RunOptions,
  setting: Setting,
): Promise<Entry[]> {
  const { environment, agents } = setting.runtime;
  const wanted = typeof given.agent === 'string' ? (await agents.latest()).find(given.agent) : given.agent;
  const entries: Entry[] = [];
  for (const path of paths.toSorted()) {
    try {
      const scenario = readScenario(path);
      await onStage(scenario, setting, async (stage) => {
        if (wanted && (await stage.agents.load()).find(scenario.agent).id !== wanted.id) return;
        for (const model of models.length > 0 ? models : [undefined]) {
          const options = { ...given, model };
          const served = await rehearse(scenario, stage, options);
          const pairing = {
            scenario: scenario.name,
            path: relative(environment.projectRoot, path),
            model: model ?? served,
          };
          entries.push({ pairing, scenario, options });
        }
      });
    } catch (error) {
      if (!TroupeError.is(error)) throw error;
      throw new TroupeError(error.code, `${displayPath(path, environment)}: ${error.message}`, { cause: error });
    }
  }
  if (entries.length > 0) return entries;
  throw new TroupeError('usage', `No scenario is for ${wanted?.id}. Write one with "agent: ${wanted?.name}".`);
}

/** Round by round, so that an evaluation that ends early has tried everything about as often. */
export function jobsOf(entries: readonly Entry[], { runs, shard = { number: 1, of: 1 } }: Choices): Job[] {
  const rounds = Array.from({ length: runs }, (_, index) => entries.map((entry) => ({ ...entry, run: index + 1 })));
  return rounds.flat().filter((_, index) => index % shard.of === shard.number - 1);
}
