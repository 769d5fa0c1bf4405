import { API_VERSION, type Plugin } from '@troupejs/core';
import { addFormat } from '@troupejs/kit/formats';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { readInstructions, skillFolders } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-gemini',
  apiVersion: API_VERSION,
  setup: (host) =>
    addFormat(host, {
      name: 'gemini',
      vocabulary,
      writer,
      agents: loadAgents,
      servers: readServers,
      skills: skillFolders,
      instructions: readInstructions,
    }),
} satisfies Plugin;
