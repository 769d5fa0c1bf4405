import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import hooks from '@troupejs/hooks';
import { addFormat, readAgentsFile } from '@troupejs/kit/formats';
import { readCommands } from './commands.ts';
import { suggestHandoffs } from './handoffs.ts';
import { dialect } from './hooks.ts';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { footprint, readRules, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-copilot',
  apiVersion: API_VERSION,
  brings: [hooks],
  setup(host) {
    addFormat(host, {
      name: 'copilot',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      commands: readCommands,
      rules: readRules,
      rulesIn: readAgentsFile,
      hooks: dialect,
      footprint,
    });
    host.add(slots.middleware, () => suggestHandoffs);
  },
} satisfies Plugin;
