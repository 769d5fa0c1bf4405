import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { AliasChooser } from './alias-chooser.ts';
import { retry } from './retry.ts';

export { sizeOf, type ModelSize } from './sizes.ts';

/** What every runtime needs between its agents and its providers: choosing a model, and retrying a request. */
export const models: Plugin = {
  name: 'models',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.modelChooser, (services) => new AliasChooser(services));
    host.add(slots.middleware, () => retry);
  },
};
