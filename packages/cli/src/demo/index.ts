import { API_VERSION, type Plugin } from '@troupejs/core';
import { commandSlot } from '@troupejs/kit/contracts';

/** `plugins` are those that the example team needs: its four formats, and the providers. */
export function demo(plugins: readonly Plugin[]): Plugin {
  return {
    name: 'demo',
    apiVersion: API_VERSION,
    setup(host) {
      host.add(commandSlot, () => ({
        name: 'demo',
        summary: 'Watch a team of four formats fix a small example project',
        flags: [{ flags: '-m, --model <model>', description: 'PROVIDER/ID or an alias' }],
        run: async (context) => (await import('./run-demo.ts')).runDemo(context, plugins),
      }));
    },
  };
}
