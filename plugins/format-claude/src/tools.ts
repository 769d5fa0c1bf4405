import type { Environment, ToolRule, ToolSelection } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { closeOtherWays, grant, meansAll, revoke, type Field, type ToolNames } from '@troupejs/kit/formats';
import { isMcp, mcpRules, parseEntry, permissionRules, reachOf, type Entry } from './entries.ts';
import type { Dialect } from './setup.ts';

/** `tools` and `disallowedTools`, checked. */
export interface ToolLists {
  /** Whether `tools` is omitted or means all. */
  readonly isOpen: boolean;
  readonly allowed: readonly Entry[];
  readonly denied: readonly Entry[];
}

export function readToolLists(file: Field, names: ToolNames): ToolLists {
  const [allowField, denyField] = [file.get('tools'), file.get('disallowedTools')];
  const written = names.listIn(allowField);
  const entries = (written ?? []).filter((text) => !meansAll(text)).map((text) => parseEntry(text, allowField, names));
  const isOpen = written?.some(meansAll) ?? !allowField.exists;
  const isKnown = (entry: Entry): boolean => entry.tools !== undefined || isMcp(entry);
  if (!isOpen && entries.length > 0 && !entries.some(isKnown))
    names.refuseAllUnknown(
      allowField,
      entries.map(({ name }) => name),
    );
  else for (const entry of entries) if (!isKnown(entry)) names.warnOfUnknown(allowField, entry.name);

  const denied = (names.listIn(denyField) ?? []).map((text) => parseEntry(text, denyField, names));
  for (const entry of denied) if (!isKnown(entry) && !meansAll(entry.text)) names.refuseSlip(denyField, entry.name);
  return { isOpen, allowed: entries.filter(isKnown).filter(isGrantable), denied };
}

function isGrantable(entry: Entry): boolean {
  const isVague = isMcp(entry) && /^mcp__((?!__).)*[*?]/.test(entry.name);
  const isUnmatchable = entry.specifier !== undefined && (entry.specifier === '' || !reachOf(entry));
  if (isVague)
    entry.field.warn(
      'invalid-value',
      `"${entry.text}" works only for denying, so it grants nothing. Name each server.`,
    );
  else if (isUnmatchable)
    entry.field.warn(
      'invalid-value',
      `The limit in "${entry.text}" cannot be enforced, so it grants nothing. Remove the brackets.`,
    );
  return !isVague && !isUnmatchable;
}

export function hasTool({ isOpen, allowed }: ToolLists, tool: string): boolean {
  return isOpen || allowed.some(({ tools }) => tools?.includes(tool));
}

/** The canonical tools that `disallowedTools` takes away whole. */
function turnedOff({ denied }: ToolLists): Map<string, Field['origin']> {
  const whole = denied.filter(({ specifier }) => specifier === undefined);
  return new Map(whole.flatMap(({ tools = [], field }) => tools.map((tool) => [tool, field.origin])));
}

/** `added` are tools that other keys turn on. */
export function selectTools(lists: ToolLists, dialect: Dialect, added: readonly ToolRule[]): ToolSelection {
  const { isOpen, allowed, denied } = lists;
  const asChild = (name: string, note: string): ToolRule => ({ grant: false, name, when: 'child', origin: { note } });
  const defaults =
    dialect === 'friday'
      ? [
          asChild('delegate', "Friday's subagents do not delegate"),
          asChild('skill', "Friday's subagents have only the skills that they list"),
        ]
      : revoke(['plan'], { note: 'only Friday has this tool' });
  const off = turnedOff(lists);
  const rules = [
    ...(isOpen ? defaults : []),
    ...allowed.flatMap(({ tools = [], field }) => grant(tools, field.origin)),
    ...added,
    ...closeOtherWays(off).rules,
    ...[...off].flatMap(([tool, origin]) => revoke([tool], origin)),
    ...denied.flatMap(({ text, field }) => (meansAll(text) ? revoke(['*'], field.origin) : [])),
    asChild('ask_user', 'a subagent never questions the user'),
  ];
  return { base: !isOpen ? 'none' : dialect === 'friday' ? 'all' : 'inherit', rules };
}

/** `servers` are those that `mcp` and `mcpServers` name. */
export function selectMcp(
  { isOpen, allowed, denied }: ToolLists,
  dialect: Dialect,
  servers: ReadonlyMap<string, Field>,
): ToolSelection {
  const isNarrowed = (server: string): boolean => allowed.some(({ name }) => name.startsWith(`mcp__${server}__`));
  const rules: ToolRule[] = [
    ...[...servers].flatMap(([server, { origin }]) => (isNarrowed(server) ? [] : { grant: true, server, origin })),
    ...allowed.filter(isMcp).flatMap((entry) => mcpRules(entry, true)),
    ...denied.filter(isMcp).flatMap((entry) => mcpRules(entry, false)),
    ...denied.flatMap(({ text, field }) => (meansAll(text) ? revoke(['*'], field.origin) : [])),
  ];
  return { base: isOpen && dialect === 'claude-code' ? 'inherit' : 'none', rules };
}

/** A specifier in `tools` refuses every other use of its tool, and approves nothing in advance. */
export function toolLayers(lists: ToolLists, dialect: Dialect, environment: Environment): PermissionLayer[] {
  const { allowed, denied } = lists;
  const isLimited = (entry: Entry): boolean =>
    !allowed.some(({ name, specifier }) => name === entry.name && specifier === undefined);
  const limited = allowed.filter(isLimited);
  const onlyThese = limited.map((entry): PermissionRule => {
    const text = `tools: ${limited.flatMap((each) => (each.name === entry.name ? each.text : [])).join(', ')}`;
    return { decision: 'deny', ...reachOf(entry), text, origin: entry.field.origin };
  });
  const createsOnly =
    dialect === 'friday' && !hasTool(lists, 'edit') ? allowed.filter(({ name }) => name === 'Write') : [];
  return [
    [...onlyThese, ...limited.flatMap((entry) => permissionRules(entry, 'defer', environment))],
    denied.flatMap((entry) => (entry.specifier === undefined ? [] : permissionRules(entry, 'deny', environment))),
    createsOnly.map(({ field }) => ({
      decision: 'deny',
      tool: 'write',
      change: 'modify',
      text: 'that Write without Edit only creates files',
      origin: field.origin,
    })),
    closeOtherWays(turnedOff(lists)).layer,
  ];
}
