import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { agentFlagSlot } from '@troupejs/kit/contracts';
import { addFormat, readAgentsFile } from '@troupejs/kit/formats';
import { showAddedTools } from './added-tools.ts';
import { copyStarter } from './builtins.ts';
import { profileFlag } from './flag.ts';
import { loadAgents } from './load.ts';
import { readServers } from './servers.ts';
import { footprint, readRules, readSetup, skillFolders, type FxOptions } from './setup.ts';
import { shapeSubagentResult } from './subagent-result.ts';
import { vocabulary } from './vocabulary.ts';
import { writer } from './writer.ts';

export default {
  name: 'format-fx',
  apiVersion: API_VERSION,
  options: {
    type: 'object',
    properties: { mods: { type: 'array', items: { type: 'string', pattern: '^\\w[\\w.-]*$' } } },
    additionalProperties: false,
  },
  setup(host, options) {
    addFormat(host, {
      name: 'fx',
      vocabulary,
      narrower: async () => (await import('./narrower.ts')).narrower,
      writer,
      agents: async (reader) => loadAgents(await readSetup(reader, options)),
      servers: readServers,
      skills: skillFolders,
      rules: readRules,
      rulesIn: readAgentsFile,
      footprint,
    });
    host.add(agentFlagSlot, () => profileFlag);
    host.add(slots.middleware, () => copyStarter);
    host.add(slots.middleware, () => showAddedTools);
    host.add(slots.middleware, () => shapeSubagentResult);
  },
} satisfies Plugin<FxOptions>;
