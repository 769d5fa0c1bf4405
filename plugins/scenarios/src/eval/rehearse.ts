import { phases, slots, TroupeError } from '@troupejs/core';
import type { Middleware, Model, RunOptions, Runtime } from '@troupejs/core';
import { readExpectedFiles } from '../attempt.ts';
import { optionsFor } from '../play.ts';
import type { Scenario } from '../scenario.ts';

/** Takes a scenario past the checks that could refuse it, and ends it before any hook or request. Gives its model's name. */
export async function rehearse(scenario: Scenario, stage: Runtime, options: RunOptions): Promise<string> {
  await readExpectedFiles(scenario, stage);
  const curtain: Middleware = {
    name: 'rehearsal',
    order: phases.prepare - 1,
    async run({ model }) {
      if (options.limits?.maxCostUsd !== undefined) requirePrice(model);
      throw new TroupeError('rehearsed', model.name);
    },
  };
  const conversation = stage.open({ provide: [(host) => host.add(slots.middleware, () => curtain)] });
  try {
    return (await conversation.send({ ...optionsFor(scenario, stage, options), prompt: '' })).model;
  } catch (error) {
    if (TroupeError.is(error) && error.code === 'rehearsed') return error.message;
    throw error;
  }
}

function requirePrice({ provider, id, name }: Model): void {
  if (provider.describe?.(id).priced) return;
  const remedy = `Set "price" under providers.${provider.name}.models in the configuration.`;
  throw new TroupeError(
    'unknown-price',
    `--max-cost cannot be kept, because the price of ${name} is unknown. ${remedy}`,
  );
}
