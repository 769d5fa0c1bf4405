import { API_VERSION, phases, slots, TroupeError, type Middleware, type Plugin } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { createScriptProvider } from './player.ts';

export { createScriptProvider };
export type * from './script.ts';

/** A script's name is a path, so a model that could name one could have any file read out, past every rule. */
const namedByPeople: Middleware = {
  name: 'scripts-named-by-people',
  order: phases.admit,
  run({ parent, root, request, model }, next) {
    if (!parent || !request.model?.startsWith('script/') || model.name === root.model.name) return next();
    throw new TroupeError('usage', 'Only the user or an agent file can choose a script. Leave the model out.');
  },
};

export default {
  name: 'provider-script',
  apiVersion: API_VERSION,
  setup(host) {
    const { cwd, home } = host.environment;
    host.add(slots.middleware, () => namedByPeople);
    host.add(slots.provider, () =>
      createScriptProvider(async (id) => (await import('./read-script.ts')).readScript(resolvePath(id, cwd, home))),
    );
  },
} satisfies Plugin;
