import type { AgentDefinition, Origin, ToolRule } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { askInsteadOf, closeOtherWays, grant, meansAll, revoke, types } from '@troupejs/kit/formats';
import type { Field, ServerNames, ToolNames } from '@troupejs/kit/formats';
import { TOOLS } from './vocabulary.ts';

const NEVER: readonly ToolRule[] = [
  ...revoke(['delegate'], { note: "Gemini CLI's agents never delegate" }),
  { grant: false, name: 'ask_user', when: 'child', origin: { note: 'a subagent never questions the user' } },
];

// prettier-ignore
const BORROWED_NAMES = new Map(Object.entries({
  read: 'read_file', write: 'write_file', edit: 'replace', multiedit: 'replace', notebookedit: 'replace', grep: 'grep_search',
  bash: 'run_shell_command', webfetch: 'web_fetch', websearch: 'google_web_search', ls: 'list_directory',
  todowrite: 'write_todos',
}));

/** `own` are the agent's private servers. It has the whole of each, unless `tools` picks from it. */
export async function readAccess(
  field: Field,
  own: readonly Field[],
  names: ToolNames,
  servers: ServerNames,
): Promise<Pick<AgentDefinition, 'tools' | 'mcp'>> {
  const entries = names.listIn(field) ?? [];
  const isOpen = !field.exists || entries.some(meansAll);
  const isMcp = (entry: string): boolean => /^mcp_/i.test(entry) && !names.find(entry);
  const named = entries.filter(isMcp).map((entry) => entry.replace(/^mcp_/i, 'mcp_'));
  const unknown = entries.filter((entry) => !isMcp(entry) && !meansAll(entry) && !names.find(entry));
  if (unknown.length > 0 && unknown.length === entries.length) names.refuseAllUnknown(field, unknown);
  else for (const entry of unknown) names.warnOfUnknown(field, entry);

  const whole = own.filter(({ key }) => isOpen || !named.some((entry) => entry.startsWith(`mcp_${key}_`)));
  const mcp: ToolRule[] = whole.map(({ key, origin }) => ({ grant: true, server: key, origin }));
  for (const entry of named.filter((each) => each !== 'mcp_*')) {
    mcp.push(...mcpRules(entry, [...own.map(({ key }) => key), ...(await servers.all())], field));
  }
  const granted = entries.flatMap((entry) => grant(names.find(entry)?.tools ?? [], field.origin));
  return {
    tools: { base: isOpen ? 'inherit' : 'none', rules: [...granted, ...NEVER] },
    mcp: { base: isOpen || named.includes('mcp_*') ? 'inherit' : 'none', rules: mcp },
  };
}

/** The same access, less what `disallowedTools` names, in this format's words or in those of the one that has the key. */
export function without(
  field: Field,
  { tools, mcp }: Pick<AgentDefinition, 'tools' | 'mcp'>,
  names: ToolNames,
): Pick<AgentDefinition, 'tools' | 'mcp' | 'permissions'> {
  const { origin } = field;
  const entries = names.listIn(field) ?? [];
  const off = new Map<string, Origin>();
  for (const entry of entries.filter((each) => !/^mcp_/i.test(each))) {
    // A limit in brackets takes the whole tool away, which is the stricter reading.
    const name = entry.replace(/\(.*/s, '');
    const known = meansAll(name) ? ['*'] : names.find(BORROWED_NAMES.get(name.toLowerCase()) ?? name)?.tools;
    // These agents never delegate in any case.
    if (!known && !/^(task|agent)$/i.test(name))
      field.fail('unknown-tool', `"${entry}" is not a known tool, so it would turn nothing off.${names.suggest(name)}`);
    for (const tool of known ?? []) off.set(tool, origin);
  }
  const servers = entries
    .filter((each) => /^mcp_/i.test(each) || meansAll(each))
    .map((each) => each.replaceAll('__', '_'));
  const others = closeOtherWays(off);
  return {
    tools: { ...tools, rules: [...tools.rules, ...revoke([...off.keys()], origin), ...others.rules] },
    mcp: {
      ...mcp,
      rules: [
        ...mcp.rules,
        ...revoke(
          servers.flatMap((each) => [each, `${each}_*`]),
          origin,
        ),
      ],
    },
    permissions: others.layer.length > 0 ? [others.layer] : [],
  };
}

/** `mcp_db_*` means the server `db`, and not also one that is called `db_admin`. */
function mcpRules(entry: string, servers: readonly string[], field: Field): ToolRule[] {
  const { origin } = field;
  const server = /^mcp_([^*?]+)_\*$/.exec(entry)?.[1];
  const isExact = !/[*?]/.test(entry);
  if (!servers.some((name) => name === server || (isExact && entry.startsWith(`mcp_${name}_`)))) {
    field.warn(
      'unknown-server',
      `"${entry}" fits no MCP server. Write mcp_SERVER_TOOL or mcp_SERVER_* for one in settings.json.`,
    );
  }
  return server ? [{ grant: true, server, origin }] : isExact ? grant([entry], origin) : [];
}

/** `tools.core` and `tools.exclude` of one `settings.json`, where `run_shell_command(git)` means commands that start so. */
export function settingsLayers(settings: Field, names: ToolNames): PermissionLayer[] {
  const [core, exclude] = [settings.get('tools').get('core'), settings.get('tools').get('exclude')];
  const rulesOf = (field: Field, decision: PermissionRule['decision']): PermissionRule[] =>
    (field.strict(types.texts) ?? []).flatMap((text) => {
      const [, name = text, start] = /^([^(]+)\((.+)\)$/.exec(text) ?? [];
      const tools = names.find(name)?.tools;
      if (!tools && decision === 'deny') names.refuseSlip(field, name);
      const subject = start === undefined ? undefined : ({ type: 'wildcard', pattern: `${start} *` } as const);
      const rule = { decision, text: `tools.${field.key}: ${text}`, origin: field.origin };
      return (tools ?? []).map((tool) => ({ ...rule, tool, subject: tool.startsWith('job_') ? undefined : subject }));
    });
  const closed = [...new Set(core.exists ? Object.values(TOOLS).flat() : [])].map((tool): PermissionRule => ({
    decision: 'deny',
    tool,
    text: 'tools.core',
    origin: core.origin,
  }));
  const excluded = rulesOf(exclude, 'deny').filter(({ tool }) => !tool?.startsWith('job_'));
  const layers = [[...closed, ...rulesOf(core, 'defer')], excluded].filter((layer) => layer.length > 0);
  return settings.failure === undefined ? layers : [...layers, askInsteadOf(settings)];
}
