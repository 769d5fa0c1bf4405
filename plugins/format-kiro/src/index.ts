import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import hooks from '@troupejs/hooks';
import { addFormat } from '@troupejs/kit/formats';
import { dialect } from './hooks.ts';
import { loadAgents } from './load.ts';
import { resources } from './resources.ts';
import { footprint, readCommands, readServers, readSteering, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';

export default {
  name: 'format-kiro',
  apiVersion: API_VERSION,
  brings: [hooks],
  setup(host) {
    addFormat(host, {
      name: 'kiro',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      commands: readCommands,
      rules: readSteering,
      hooks: dialect,
      footprint,
    });
    host.add(slots.middleware, () => resources);
  },
} satisfies Plugin;
