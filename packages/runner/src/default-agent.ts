import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { slots, type AgentDefinition, type Diagnostic, type Loader, type Services } from '@troupejs/core';
import { inRevision } from '@troupejs/kit/files';
import { FORMAT_FOLDERS } from './plugins/first-party.ts';

export const DEFAULT_AGENT_ID = 'troupe:default';

const defaultAgent: AgentDefinition = {
  id: DEFAULT_AGENT_ID,
  name: 'default',
  description: 'A general coding agent with every tool.',
  source: { format: 'troupe', scope: 'builtin' },
  mode: 'all',
  prompt: '',
  tools: { base: 'inherit', rules: [] },
  mcp: { base: 'inherit', rules: [] },
  delegation: { builtins: ['claude:web-search', 'claude:file-search', 'claude:code-review'] },
};

/** Supplies the agent for projects that have none, and notices agents that no installed plugin can read. */
export function defaultLoader(services: Services): Loader {
  return {
    format: 'troupe',
    load: async () => ({
      agents: [defaultAgent],
      diagnostics: missingFormats(services),
      preferred: { name: defaultAgent.id, rank: Number.MAX_SAFE_INTEGER },
    }),
  };
}

function missingFormats(services: Services): Diagnostic[] {
  const installed = new Set(services.all(slots.loader).map((loader) => loader.format));
  return Object.entries(FORMAT_FOLDERS).flatMap(([format, places]) => {
    if (installed.has(format)) return [];
    const path = places
      .map((place) => join(services.environment.projectRoot, place))
      .find((each) => existsSync(inRevision(each, services.environment)));
    const message = `No plugin reads these agents. Add @troupejs/format-${format}.`;
    return path === undefined ? [] : { severity: 'warning', code: 'missing-format', path, message };
  });
}
