import type { AgentDefinition, ToolRule } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { grant, meansAll, type Field, type ServerNames, type ToolNames } from '@troupejs/kit/formats';

export interface Access extends Pick<AgentDefinition, 'tools' | 'mcp'> {
  readonly layers: readonly PermissionLayer[];
  /** Whether the agent has a list, and so caps its children. */
  readonly isLimited: boolean;
}

const origin = { note: 'only the main agent delegates' };
const NEVER_AS_CHILD: ToolRule = { grant: false, name: 'delegate', when: 'child', origin };
const AT_TOP: ToolRule = { grant: true, name: 'delegate', when: 'top', origin };

export async function readAccess(field: Field, names: ToolNames, servers: ServerNames): Promise<Access> {
  const entries = names.listIn(field) ?? [];
  if (!field.exists || entries.some(meansAll)) {
    return {
      tools: { base: 'all', rules: [NEVER_AS_CHILD] },
      mcp: { base: 'all', rules: [] },
      layers: [],
      isLimited: false,
    };
  }
  const isMcp = (entry: string): boolean => /^mcp_/i.test(entry) && !names.find(entry);
  const named = entries.filter(isMcp).map((entry) => entry.replace(/^mcp_/i, 'mcp_'));
  const unknown = entries.filter((entry) => !isMcp(entry) && !names.find(entry));
  if (unknown.length > 0 && unknown.length === entries.length) names.refuseAllUnknown(field, unknown);
  else for (const entry of unknown) names.warnOfUnknown(field, entry);
  for (const entry of named) warnOfUnclearServer(entry, await servers.all(), field);

  const granted = grant(
    entries.flatMap((entry) => names.find(entry)?.tools ?? []),
    field.origin,
  );
  const reachesEveryServer = named.length === 0 && entries.some((entry) => names.find(entry)?.name === 'read');
  const text = 'that the "read" group asks before an MCP tool that is not marked read-only';
  return {
    tools: { base: 'none', rules: entries.length > 0 ? [...granted, AT_TOP] : [] },
    mcp: {
      base: reachesEveryServer ? 'all' : 'none',
      rules: grant(
        named.filter((entry) => !/[*?]/.test(entry)),
        field.origin,
      ),
    },
    layers: reachesEveryServer
      ? [[{ decision: 'ask', effect: 'mcp', readOnly: false, everyTime: true, text, origin: field.origin }]]
      : [],
    isLimited: true,
  };
}

function warnOfUnclearServer(entry: string, servers: readonly string[], field: Field): void {
  const fitting = [...new Set(servers)].filter((server) => entry.startsWith(`mcp_${server.replace(/[^\w-]/g, '_')}_`));
  if (fitting.length === 0 || /[*?]/.test(entry)) {
    field.warn(
      'unknown-server',
      `"${entry}" grants nothing. Write mcp_SERVER_TOOL in full, for a server in firebender.json.`,
    );
  } else if (fitting.length > 1) {
    field.warn(
      'ambiguous-tool',
      `"${entry}" fits the servers ${fitting.join(' and ')}. If both have such a tool, neither runs. Rename one server.`,
    );
  }
}
