import { API_VERSION, type Plugin } from '@troupejs/core';
import { addFormat } from '@troupejs/kit/formats';
import { loadAgents } from './load.ts';
import { readRules, readServers, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-cursor',
  apiVersion: API_VERSION,
  setup: (host) =>
    addFormat(host, {
      name: 'cursor',
      vocabulary,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      instructions: readRules,
    }),
} satisfies Plugin;
