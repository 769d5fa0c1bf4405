import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat, addRoutes, readAgentsFile } from '@troupejs/kit/formats';
import { depthGate } from './limits.ts';
import { loadAgents } from './load.ts';
import { readRoutes } from './routes.ts';
import { readServers } from './servers.ts';
import { footprint, readHomes, readRules, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-codex',
  apiVersion: API_VERSION,
  setup(host) {
    const publishRoutes = addRoutes(host, 'codex');
    addFormat(host, {
      name: 'codex',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      async agents(reader) {
        publishRoutes(readRoutes(await readHomes(reader), reader));
        return loadAgents(reader);
      },
      servers: readServers,
      skills: skillFolders,
      rules: readRules,
      rulesIn: readAgentsFile,
      footprint,
    });
    host.add(slots.gate, () => depthGate);
  },
} satisfies Plugin;
