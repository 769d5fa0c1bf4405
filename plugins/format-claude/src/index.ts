import { API_VERSION, type Plugin } from '@troupejs/core';
import hooks from '@troupejs/hooks';
import { loaderFlagSlot, runFlagSlot } from '@troupejs/kit/contracts';
import { addFormat, addRoutes } from '@troupejs/kit/formats';
import { prepareSkill, readCommands } from './commands.ts';
import { footprint } from './footprint.ts';
import { dialect } from './hooks.ts';
import { agentsFlag } from './inline.ts';
import { loadAgents } from './load.ts';
import { readRoutes } from './routes.ts';
import { readRules, readRulesIn } from './rules.ts';
import { readServers } from './servers.ts';
import { readSetup, skillFolders, type ClaudeOptions } from './setup.ts';
import { TOOL_FLAGS, toolFlag } from './tool-flags.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-claude',
  apiVersion: API_VERSION,
  brings: [hooks],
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
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      async agents(reader) {
        const setup = await readSetup(reader, options);
        publishRoutes(readRoutes(setup));
        return loadAgents(setup, inline);
      },
      servers: async (reader) => readServers(await readSetup(reader, options)),
      skills: async (reader) => skillFolders(await readSetup(reader, options)),
      prepareSkill: async (reader, place, argument) => prepareSkill(await readSetup(reader, options), place, argument),
      commands: async (reader) => readCommands(await readSetup(reader, options)),
      offersCommands: true,
      rules: readRules,
      rulesIn: readRulesIn,
      hooks: dialect,
      footprint,
    });
    host.add(loaderFlagSlot, () => agentsFlag(inline));
    for (const [flag, decision] of TOOL_FLAGS) host.add(runFlagSlot, (services) => toolFlag(flag, decision, services));
  },
} satisfies Plugin<ClaudeOptions>;
