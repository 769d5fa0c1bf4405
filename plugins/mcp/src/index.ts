import { API_VERSION, defineSlot, slots, type Plugin } from '@troupejs/core';
import {
  commandSlot,
  mcpCatalogueSlot,
  mcpStatusSlot,
  promptCommandSourceSlot,
  runFlagSlot,
  secretsSlot,
} from '@troupejs/kit/contracts';
import { briefing } from './briefing.ts';
import { ownServers } from './catalogue.ts';
import { GivenServers } from './config-flag.ts';
import { Pool } from './pool.ts';
import { promptCommands } from './prompt-commands.ts';
import { relay } from './relay.ts';
import { listStatus } from './status.ts';
import { ServerTools } from './tool-source.ts';

export interface McpOptions {
  /** An agent with more MCP tools than this searches for them, instead of receiving every schema. */
  readonly searchAbove?: number;
}

const poolSlot = defineSlot<Pool>('mcpPool');
const toolsSlot = defineSlot<ServerTools>('mcpTools');

export default {
  name: 'mcp',
  apiVersion: API_VERSION,
  options: {
    type: 'object',
    properties: { searchAbove: { type: 'integer', minimum: 0 } },
    additionalProperties: false,
  },
  setup(host, { searchAbove = 40 } = {}) {
    host.add(poolSlot, ({ environment }) => new Pool(environment));
    host.add(mcpCatalogueSlot, ownServers);
    const given = new GivenServers();
    host.add(mcpCatalogueSlot, () => given);
    host.add(runFlagSlot, given.flag);
    host.add(runFlagSlot, given.strictFlag);
    host.add(toolsSlot, (services) => new ServerTools(services.get(poolSlot), searchAbove));
    host.add(slots.toolSource, (services) => services.get(toolsSlot));
    host.add(slots.middleware, (services) => briefing(services.get(toolsSlot)));
    host.add(slots.middleware, () => relay);
    host.add(promptCommandSourceSlot, (services) =>
      promptCommands(services, services.get(poolSlot), services.get(toolsSlot)),
    );
    host.add(secretsSlot, (services) => ({ values: () => [...services.get(poolSlot).credentials.secrets] }));
    host.add(mcpStatusSlot, (services) => ({ list: () => listStatus(services, services.get(poolSlot)) }));
    host.add(commandSlot, (services) => ({
      name: 'mcp list',
      summary: 'List the configured MCP servers',
      flags: [
        { flags: '--check', description: 'connect to each, and list its tools' },
        { flags: '--json', description: 'print JSON' },
      ],
      run: async (context) => (await import('./list-command.ts')).list(context, services.get(poolSlot)),
    }));
    host.add(commandSlot, (services) => ({
      name: 'mcp login',
      arguments: '<server>',
      summary: 'Log in to a remote MCP server, in the browser',
      flags: [{ flags: '--port <number>', description: 'the local port that the browser returns to' }],
      run: async (context) => (await import('./oauth/login-command.ts')).login(context, services.get(poolSlot)),
    }));
  },
} satisfies Plugin<McpOptions>;
