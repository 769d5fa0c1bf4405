import type { Origin } from '@troupejs/core';
import { closest } from '@troupejs/kit/text';
import { describeRule, meansAll, readKeyedRules, ruleAction, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, KeyedRule, ToolNames } from '@troupejs/kit/formats';

/** One entry of a `tools` map. */
export interface Switch {
  readonly key: string;
  readonly on: boolean;
  readonly origin: Origin;
}

export interface Rule extends KeyedRule {
  /** It comes from a project that the user has not approved, and so can only restrict. */
  readonly isUntrusted?: boolean;
}

/** What one file, or one entry of a file, says about tools. */
export interface Limits {
  readonly switches: readonly Switch[];
  /** Under `permission`. */
  readonly rules: readonly Rule[];
  /** Under `permissions`. */
  readonly moreRules: readonly Rule[];
}

const SYNONYMS: Readonly<Record<string, string>> = { shell: 'bash', subagent: 'task', apply_patch: 'patch' };
export const GUARDS = ['external_directory', 'doom_loop'];

/** `whom` completes "let … do this without asking". */
export function readLimits(
  fields: Pick<Field, 'get' | 'place'>,
  whom: string,
  reader: FormatReader,
  names: ToolNames,
): Limits {
  const switches = readSwitches(fields.get('tools'), names);
  const [rules, moreRules] = [
    readRules(fields.get('permission'), names),
    readPermissions(fields.get('permissions'), names),
  ];
  const { place } = fields;
  const allowed = [...rules, ...moreRules].filter(({ decision }) => decision === 'allow');
  const summary = (): string => `let ${whom} do this without asking: ${allowed.map(describeRule).join(', ')}`;
  const isUntrusted =
    place.scope === 'project' &&
    (allowed.length === 0 ||
      !reader.trusts(
        fields.get(rules.length > 0 ? 'permission' : 'permissions'),
        summary(),
        [...rules, ...moreRules].map(describeRule),
      ));
  const admit = (rule: KeyedRule): Rule =>
    isUntrusted || place.scope === 'builtin' ? { ...deferring(rule), isUntrusted } : rule;
  return { switches, rules: rules.map(admit), moreRules: moreRules.map(admit) };
}

/** The same rule, lifting earlier ones and approving nothing. */
export function deferring<T extends KeyedRule>(rule: T): T {
  return rule.decision === 'allow' ? { ...rule, decision: 'defer' } : rule;
}

function readSwitches(field: Field, names: ToolNames): Switch[] {
  if (!field.exists) return [];
  if (!types.map.read(field.value)) return readAllowList(field, names);
  field.strict(types.map);
  const switches = field.entries().map((entry) => {
    const key = names.find(entry.key)?.name ?? entry.key.trim();
    const on = entry.strict(types.flag) ?? false;
    // Any other name may be a tool of an MCP server, so only a near miss of a known one is reported.
    if (!names.find(key) && !/[*?_]/.test(key)) names[on ? 'warnOfUnknown' : 'refuseSlip'](entry, key);
    return { key: key === 'apply_patch' ? 'patch' : key, on, origin: entry.origin };
  });
  if (field.place.scope !== 'builtin') warnOfHalfReadOnly(field, switches);
  return switches;
}

function warnOfHalfReadOnly(field: Field, switches: readonly Switch[]): void {
  const isOff = (tool: string): boolean => switches.findLast(({ key }) => key === tool || key === '*')?.on === false;
  if (isOff('write') === isOff('edit')) return;
  const [left, doing] = isOff('edit') ? ['write', 'create'] : ['edit', 'change'];
  field.warn(
    'half-read-only',
    `"${left}" is still on, so this agent can ${doing} files. If it should only read, set "${left}: false" too.`,
  );
}

function readAllowList(field: Field, names: ToolNames): Switch[] {
  const entries = names.listIn(field);
  if (!entries) return [];
  field.warn(
    'foreign-syntax',
    '"tools" is a list, so it is read as the only tools allowed. OpenCode itself wants a map, such as { "*": false, read: true }.',
  );
  const isKnown = (entry: string): boolean => meansAll(entry) || !!names.find(entry) || /^[\w-]+_[\w*-]+$/.test(entry);
  if (entries.length > 0 && !entries.some(isKnown)) names.refuseAllUnknown(field, entries);
  else for (const entry of entries) if (!isKnown(entry)) names.warnOfUnknown(field, entry);
  const keys = entries.filter(isKnown).map((entry) => (meansAll(entry) ? '*' : (names.find(entry)?.name ?? entry)));
  return [{ key: '*', on: false }, ...keys.map((key) => ({ key, on: true }))].map((each) => ({
    ...each,
    origin: field.origin,
  }));
}

function readRules(field: Field, names: ToolNames): KeyedRule[] {
  return readKeyedRules(field).flatMap((rule) => underUsualKey(rule, field, names));
}

/** Version 2's ordered list or, as real files also have it, a map that was meant as `permission`. */
function readPermissions(field: Field, names: ToolNames): KeyedRule[] {
  if (!field.exists) return [];
  if (!Array.isArray(field.value)) {
    field.warn(
      'foreign-syntax',
      '"permissions" is not a list, so only its "ask" and "deny" rules apply. Rename it to "permission".',
    );
    return readRules(field, names).map(deferring);
  }
  return field.entries().flatMap((item) => {
    const [key, decision] = [item.get('action').required(types.text), item.get('effect').required(ruleAction)];
    const pattern = item.get('resource').strict(types.text);
    return key && decision
      ? underUsualKey(
          { key, decision, pattern: pattern === '*' ? undefined : pattern, origin: item.origin },
          item,
          names,
        )
      : [];
  });
}

function underUsualKey(rule: KeyedRule, field: Field, names: ToolNames): KeyedRule[] {
  const written = rule.key.toLowerCase();
  if (Object.hasOwn(SYNONYMS, written)) return [{ ...rule, key: SYNONYMS[written] ?? written }];
  const known = names.find(written)?.name ?? GUARDS.find((guard) => guard === written);
  if (known !== undefined) return [{ ...rule, key: known }];
  const meant = /[*?]/.test(written) ? undefined : closest(written, [...GUARDS, ...names.all]);
  const message = `"${rule.key}" is not a permission key, so its rule has no effect. Did you mean "${meant}"?`;
  if (meant !== undefined) field[rule.decision === 'allow' ? 'warn' : 'fail']('unknown-key', message);
  return [rule];
}
