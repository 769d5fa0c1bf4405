import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat } from '@troupejs/kit/formats';
import { suggestHandoffs } from './handoffs.ts';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { readInstructions, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-copilot',
  apiVersion: API_VERSION,
  setup(host) {
    addFormat(host, {
      name: 'copilot',
      vocabulary,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      instructions: readInstructions,
    });
    host.add(slots.middleware, () => suggestHandoffs);
  },
} satisfies Plugin;
