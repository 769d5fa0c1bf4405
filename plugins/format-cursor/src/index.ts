import { API_VERSION, type Plugin } from '@troupejs/core';
import hooks from '@troupejs/hooks';
import { addFormat } from '@troupejs/kit/formats';
import { dialect } from './hooks.ts';
import { loadAgents } from './load.ts';
import { footprint, readCommands, readRules, readRulesIn, readServers, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-cursor',
  apiVersion: API_VERSION,
  brings: [hooks],
  setup: (host) =>
    addFormat(host, {
      name: 'cursor',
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
