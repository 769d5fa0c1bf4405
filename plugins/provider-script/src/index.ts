import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { createScriptProvider } from './player.ts';

export { createScriptProvider };
export type * from './script.ts';

export default {
  name: 'provider-script',
  apiVersion: API_VERSION,
  setup(host) {
    const { cwd, home } = host.environment;
    host.add(slots.provider, () =>
      createScriptProvider(async (id) => (await import('./read-script.ts')).readScript(resolvePath(id, cwd, home))),
    );
  },
} satisfies Plugin;
