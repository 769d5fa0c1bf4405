import { API_VERSION, slots, TroupeError, type Plugin, type Services } from '@troupejs/core';
import { readFlagJson, runFlagSlot, type RunFlag } from '@troupejs/kit/contracts';
import { correcting, settling } from './layers.ts';

const FLAG = '--json-schema';

function schemaFlag({ environment }: Services): RunFlag {
  return {
    flags: `${FLAG} <schema>`,
    description: 'hold the answer to a JSON Schema: a file, or the JSON itself',
    async apply([given = '', other], options, warn) {
      if (other !== undefined) throw new TroupeError('usage', `${FLAG} is given twice. Give one schema.`);
      const { path, value: outputSchema } = await readFlagJson(FLAG, given, environment);
      const { warnings } = (await import('./schema.ts')).compile(outputSchema, [FLAG, path].join(' ').trim());
      for (const warning of warnings) warn(warning);
      return { ...options, outputSchema };
    },
  };
}

export default {
  name: 'structured-output',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(runFlagSlot, schemaFlag);
    for (const layer of [settling, correcting]) host.add(slots.middleware, () => layer);
  },
} satisfies Plugin;
