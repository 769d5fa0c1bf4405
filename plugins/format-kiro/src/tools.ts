import { matchesWildcard, type AgentDefinition, type ToolRule } from '@troupejs/core';
import { grant, type Field, type ToolNames } from '@troupejs/kit/formats';

/** `@server` or `@server/tool`. */
export function serverIn(entry: string): { readonly server: string; readonly tool?: string } | undefined {
  const [, server, tool] = /^@([^/]+)(?:\/(.+))?$/.exec(entry) ?? [];
  return server === undefined || server === 'builtin' ? undefined : { server, tool };
}

/** The canonical tools that a name or a pattern stands for. `undefined` when it is none of this format's. */
export function localToolsIn(entry: string, names: ToolNames): readonly string[] | undefined {
  const pattern = entry.replace(/^@builtin$/, '*').replace(/^@builtin\//, '');
  if (!/[*?]/.test(pattern)) return names.find(pattern)?.tools;
  return names.all.filter((name) => matchesWildcard(pattern, name)).flatMap((name) => names.find(name)?.tools ?? []);
}

/** Without `tools` an agent has none. Of the MCP servers it reaches only `servers`, whatever else is configured. */
export function readAccess(
  field: Field,
  servers: readonly string[],
  hasSkills: boolean,
  names: ToolNames,
): Pick<AgentDefinition, 'tools' | 'mcp'> {
  const { origin } = field;
  const entries = names.listIn(field) ?? [];
  if (!field.exists) field.warn('missing-field', 'With no "tools", this agent has none. List them, or write ["*"].');
  const unknown = entries.filter((entry) => !serverIn(entry) && !localToolsIn(entry, names));
  if (unknown.length > 0 && unknown.length === entries.length) names.refuseAllUnknown(field, unknown);
  else for (const entry of unknown) names.warnOfUnknown(field, entry);

  const mcp = entries.flatMap((entry): ToolRule[] => {
    const { server: pattern, tool } = entry === '*' ? { server: '*', tool: undefined } : (serverIn(entry) ?? {});
    if (pattern === undefined) return [];
    const fitting = servers.filter((server) => matchesWildcard(pattern, server));
    if (fitting.length === 0 && entry !== '*') {
      field.warn(
        'unknown-server',
        `"${entry}" grants nothing. Add that server under "mcpServers", or set "includeMcpJson".`,
      );
    }
    return fitting.map((server) => ({ grant: true, server, name: tool && `${server}___${tool}`, origin }));
  });
  const local = entries.flatMap((entry) => (serverIn(entry) ? [] : (localToolsIn(entry, names) ?? [])));
  return {
    tools: { base: 'none', rules: grant([...new Set([...local, ...(hasSkills ? ['skill'] : [])])], origin) },
    mcp: { base: 'none', rules: mcp },
  };
}
