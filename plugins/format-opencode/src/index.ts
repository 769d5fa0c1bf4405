import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat, addRoutes } from '@troupejs/kit/formats';
import { doomLoopGate } from './doom-loop.ts';
import { loadAgents } from './load.ts';
import { readRoutes } from './routes.ts';
import { readServers } from './servers.ts';
import { readInstructions, readSetup, skillFolders, type OpenCodeOptions } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-opencode',
  apiVersion: API_VERSION,
  options: { type: 'object', properties: { managedFolder: { type: 'string' } }, additionalProperties: false },
  setup(host, options) {
    const publishRoutes = addRoutes(host, 'opencode');
    addFormat(host, {
      name: 'opencode',
      vocabulary,
      writer,
      async agents(reader) {
        const setup = await readSetup(reader, options);
        publishRoutes(readRoutes(setup));
        return loadAgents(setup);
      },
      servers: async (reader) => readServers(await readSetup(reader, options)),
      skills: skillFolders,
      instructions: readInstructions,
    });
    host.add(slots.gate, () => doomLoopGate);
  },
} satisfies Plugin<OpenCodeOptions>;
