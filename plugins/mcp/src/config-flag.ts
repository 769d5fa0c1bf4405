import { TroupeError, type Services } from '@troupejs/core';
import { readFlagJson, type McpCatalogue, type McpServer, type RunFlag } from '@troupejs/kit/contracts';
import { FormatReader, types } from '@troupejs/kit/formats';
import { readOwnServer } from './catalogue.ts';

const FLAG = '--mcp-config';

/** The servers that the command line names. The user has asked for them, so they need no trust. */
export class GivenServers implements McpCatalogue {
  readonly format = 'troupe';
  standing: McpCatalogue['standing'] = 'first';
  private readonly servers: McpServer[] = [];

  readonly flag = (services: Services): RunFlag => ({
    flags: `${FLAG} <config>`,
    description: 'add MCP servers: a file, or JSON, with "mcpServers"',
    continues: (argument) => /^\s*\{\s*"|^\S+\.jsonc?$/.test(argument),
    apply: async (values, options, warn) => {
      for (const value of values) this.servers.unshift(...(await readServers(value, services, warn)));
      return options;
    },
  });

  readonly strictFlag = (): RunFlag => ({
    flags: '--strict-mcp-config',
    description: 'use those in place of the configured ones',
    apply: async (_, options) => {
      this.standing = 'alone';
      return options;
    },
  });

  load: McpCatalogue['load'] = async () => ({ servers: this.servers, diagnostics: [] });
}

async function readServers(given: string, services: Services, warn: (message: string) => void): Promise<McpServer[]> {
  const { path, value } = await readFlagJson(FLAG, given, services.environment);
  const refusal = (problem: string): TroupeError =>
    new TroupeError('usage', `Cannot use ${[FLAG, path].join(' ').trim()}: ${problem}`);
  const reader = new FormatReader(services);
  const list = reader.data({ path, scope: 'user', note: FLAG }, value).get('mcpServers', 'servers');
  if (!list.strict(types.map)) throw refusal('it has no "mcpServers". Write {"mcpServers": {"NAME": {"command": …}}}.');

  const ignore = (name: string): void => warn(`${FLAG}: "${name}" means nothing to Troupe, and has no effect.`);
  const servers = list.entries().map((entry) => readOwnServer(reader, entry, ignore));
  for (const { severity, message } of reader.diagnostics) {
    if (severity === 'error') throw refusal(message);
    warn(`${FLAG}: ${message}`);
  }
  return servers;
}
