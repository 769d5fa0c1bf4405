import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat, addRoutes } from '@troupejs/kit/formats';
import { readCommands } from './commands.ts';
import { doomLoopGate } from './doom-loop.ts';
import { footprint } from './footprint.ts';
import { loadAgents } from './load.ts';
import { readRoutes } from './routes.ts';
import { readRules, readRulesIn } from './rules.ts';
import { readServers } from './servers.ts';
import { readSetup, skillFolders, type OpenCodeOptions } from './setup.ts';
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
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      async agents(reader) {
        const setup = await readSetup(reader, options);
        publishRoutes(readRoutes(setup));
        return loadAgents(setup);
      },
      servers: async (reader) => readServers(await readSetup(reader, options)),
      skills: skillFolders,
      commands: async (reader) => readCommands(await readSetup(reader, options)),
      rules: async (reader) => readRules(await readSetup(reader, options)),
      rulesIn: readRulesIn,
      footprint,
    });
    host.add(slots.gate, () => doomLoopGate);
  },
} satisfies Plugin<OpenCodeOptions>;
