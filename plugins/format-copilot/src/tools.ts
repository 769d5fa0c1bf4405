import type { AgentDefinition, ToolRule } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { grant, meansAll, type Field, type ServerNames, type ToolNames } from '@troupejs/kit/formats';
import { SETS, withoutSet } from './tool-table.ts';

export interface Access extends Pick<AgentDefinition, 'tools' | 'mcp'> {
  readonly layer: PermissionLayer;
}

const NO_QUESTIONS: ToolRule = {
  grant: false,
  name: 'ask_user',
  when: 'child',
  origin: { note: 'a subagent never questions the user' },
};

/** `own` are the servers in the agent's file. Like any other, they count only as far as `tools` names them. */
export async function readAccess(
  field: Field,
  own: readonly Field[],
  names: ToolNames,
  servers: ServerNames,
): Promise<Access> {
  const entries = names.listIn(field) ?? [];
  if (!field.exists || entries.some(meansAll)) {
    return { tools: { base: 'all', rules: [NO_QUESTIONS] }, mcp: { base: 'all', rules: [] }, layer: [] };
  }
  const { origin } = field;
  const tools = new Set<string>();
  const mcp: ToolRule[] = [];
  const unknown: string[] = [];
  for (const entry of entries) {
    const local = names.find(withoutSet(entry));
    for (const tool of local?.tools ?? []) tools.add(tool);
    if (local) continue;
    const [, server = entry, tool] = /^(.+)\/([^/]+)$/.exec(entry) ?? [];
    const isOwn = own.some(({ key }) => key === server);
    const isServer = tool === undefined ? isOwn || (await servers.all()).includes(server) : !SETS.test(entry);
    if (!isServer || /[*?]/.test(server)) unknown.push(entry);
    else {
      if (!isOwn) await servers.check(field, server);
      mcp.push({
        grant: true,
        server,
        name: tool === undefined || tool === '*' ? undefined : `mcp_${server}_${tool}`,
        origin,
      });
    }
  }
  if (unknown.length > 0 && unknown.length === entries.length) names.refuseAllUnknown(field, unknown);
  else for (const entry of unknown) names.warnOfUnknown(field, entry);

  const createsOnly = tools.has('write') && !tools.has('edit');
  return {
    tools: { base: 'none', rules: [...grant([...tools], origin), NO_QUESTIONS] },
    mcp: { base: 'none', rules: mcp },
    layer: createsOnly
      ? [{ decision: 'deny', tool: 'write', change: 'modify', text: 'that createFile only creates files', origin }]
      : [],
  };
}
