import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat, readAgentsFile } from '@troupejs/kit/formats';
import { autoMode } from './auto.ts';
import { readCommands } from './commands.ts';
import { loadAgents } from './load.ts';
import { readRules } from './rules.ts';
import { ambiguityGate, readServers } from './servers.ts';
import { footprint, setupReader, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-firebender',
  apiVersion: API_VERSION,
  setup(host) {
    const readSetup = setupReader();
    addFormat(host, {
      name: 'firebender',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      agents: async (reader) => loadAgents(await readSetup(reader)),
      servers: async (reader) => readServers(await readSetup(reader)),
      skills: skillFolders,
      rules: async (reader) => readRules(await readSetup(reader)),
      rulesIn: readAgentsFile,
      footprint,
      commands: async (reader) => readCommands(await readSetup(reader)),
    });
    host.add(slots.middleware, () => autoMode);
    host.add(slots.gate, () => ambiguityGate);
  },
} satisfies Plugin;
