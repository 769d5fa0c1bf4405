import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { commandSlot, providerDirectorySlot, secretsSlot, type Command } from '../contracts/index.ts';
import { AliasChooser } from './alias-chooser.ts';
import { Directory } from './directory.ts';
import { routeSecrets } from './route-secrets.ts';
import { modelInUse, retry } from './takeover.ts';

export { sizeOf, type ModelSize } from './sizes.ts';

const listCommand: Command = {
  name: 'models',
  summary: 'Show the models that are ready to use, and which one each agent would get',
  flags: [{ flags: '--json', description: 'print JSON' }],
  run: async (context) => (await import('./list.ts')).listModels(context),
};

/** What every runtime needs between its agents and its providers: choosing a model, and retrying a request. */
export const models: Plugin = {
  name: 'models',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(providerDirectorySlot, (services) => new Directory(services));
    host.add(slots.modelChooser, (services) => new AliasChooser(services));
    host.add(secretsSlot, routeSecrets);
    host.add(slots.middleware, () => modelInUse);
    host.add(slots.middleware, () => retry);
    host.add(commandSlot, () => listCommand);
  },
};
