import { API_VERSION, slots, type Plugin } from '@troupejs/core';
import { fetchTool } from './fetch-tool.ts';
import { optionsSchema, type WebOptions } from './options.ts';
import { searchTool } from './search-tool.ts';

export default {
  name: 'tools-web',
  apiVersion: API_VERSION,
  options: optionsSchema,
  setup(host, options) {
    host.add(slots.tool, () => fetchTool(options));
    host.add(slots.tool, () => searchTool(options));
  },
} satisfies Plugin<WebOptions>;
