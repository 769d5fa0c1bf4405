import { API_VERSION, type Plugin } from '@troupejs/core';
import hooks from '@troupejs/hooks';
import { addFormat } from '@troupejs/kit/formats';
import { readCommands } from './commands.ts';
import { dialect } from './hooks.ts';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { footprint, readRules, readRulesIn, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-gemini',
  apiVersion: API_VERSION,
  brings: [hooks],
  setup: (host) =>
    addFormat(host, {
      name: 'gemini',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      commands: readCommands,
      rules: readRules,
      rulesIn: readRulesIn,
      hooks: dialect,
      footprint,
    }),
} satisfies Plugin;
