import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { trustSourceSlot } from '@troupejs/kit/contracts';
import { afterEdit } from './after-edit.ts';
import { installedServers, optionsSchema, type CodeOptions } from './servers.ts';
import { codeTools } from './tools.ts';
import { noteWrites } from './written-files.ts';

export default {
  name: 'tools-code',
  apiVersion: API_VERSION,
  options: optionsSchema,
  setup(host, options) {
    const servers = (): ReturnType<typeof installedServers> => installedServers(options, host.environment);
    for (const tool of codeTools(options)) host.add(slots.tool, () => tool);
    host.add(slots.middleware, () => noteWrites);
    host.add(slots.middleware, () => afterEdit);
    host.add(trustSourceSlot, () => ({ requests: () => servers().flatMap(({ trust }) => trust ?? []) }));
  },
} satisfies Plugin<CodeOptions>;
