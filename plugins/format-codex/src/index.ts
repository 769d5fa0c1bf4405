import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { addFormat } from '@troupejs/kit/formats';
import { depthGate } from './limits.ts';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-codex',
  apiVersion: API_VERSION,
  setup(host) {
    addFormat(host, {
      name: 'codex',
      vocabulary,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
    });
    host.add(slots.gate, () => depthGate);
  },
} satisfies Plugin;
