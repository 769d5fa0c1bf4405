import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { loaderFlagSlot } from '@troupejs/kit/contracts';
import { addFormat, addRoutes } from '@troupejs/kit/formats';
import { hookGate, hookMiddleware } from './hooks/middleware.ts';
import { agentsFlag } from './inline.ts';
import { loadAgents } from './load.ts';
import { readRoutes } from './routes.ts';
import { readServers } from './servers.ts';
import { readInstructions, readSetup, skillFolders, type ClaudeOptions } from './setup.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-claude',
  apiVersion: API_VERSION,
  options: {
    type: 'object',
    properties: {
      dialect: { enum: ['friday', 'claude-code'] },
      managedFolder: { type: 'string' },
    },
    additionalProperties: false,
  },
  setup(host, options) {
    const inline: string[] = [];
    const publishRoutes = addRoutes(host, 'claude');
    addFormat(host, {
      name: 'claude',
      vocabulary,
      writer,
      async agents(reader) {
        const setup = await readSetup(reader, options);
        publishRoutes(readRoutes(setup));
        return loadAgents(setup, inline);
      },
      servers: async (reader) => readServers(await readSetup(reader, options)),
      skills: async (reader) => skillFolders(await readSetup(reader, options)),
      instructions: readInstructions,
    });
    host.add(loaderFlagSlot, () => agentsFlag(inline));
    host.add(slots.middleware, () => hookMiddleware);
    host.add(slots.gate, () => hookGate);
  },
} satisfies Plugin<ClaudeOptions>;
