import type { Origin } from '@troupejs/core';
import type { ModeSetting, PermissionLayer } from '@troupejs/kit/contracts';
import { askInsteadOf, keyedLayers, keyedMcpLayer, readKeyedRules, RULE_TARGETS, types } from '@troupejs/kit/formats';
import type { Field, ValueType } from '@troupejs/kit/formats';
import type { Setup } from './setup.ts';

export const MODES = { ask: 'ask', auto: 'auto', 'full-access': 'full-access', yolo: 'full-access' } as const;

// prettier-ignore
export const EFFORTS = {
  none: 'none', minimal: 'minimal', low: 'low', medium: 'medium', high: 'high', xhigh: 'xhigh', max: 'max',
  auto: 'auto', default: 'auto', adaptive: 'auto',
} as const;

export interface Sourced<T> {
  readonly value: T;
  readonly origin: Origin;
}

/** What the variables and settings files say about every profile. */
export interface Shared {
  /** `FX_MODEL`, which beats a top-level profile's own model. */
  readonly forcedModel?: Sourced<string>;
  readonly model?: Sourced<string>;
  readonly effort?: Sourced<string>;
  readonly permissionMode?: Sourced<ModeSetting>;
  readonly maxTurns?: Sourced<number>;
  readonly layers: readonly PermissionLayer[];
}

/** A rule may also be written under the name of fx's own tool. */
// prettier-ignore
const RULE_KEYS = new Map(Object.entries({
  shell: 'bash', terminal: 'bash', read_file: 'read', write_file: 'edit', edit_file: 'edit', glob_files: 'glob',
  grep_files: 'grep', web_fetch: 'webfetch', web_search: 'websearch', subagent: 'task',
}));

const steps: ValueType<number> = {
  expected: 'a whole number, or 0 for no limit',
  read: (value) => (types.number.read(value) === 0 ? 0 : types.count.read(value)),
};

export function readShared({ reader, settings, workspace }: Setup): Shared {
  const { environment } = reader;
  const variable = (name: string): Field => {
    const value = environment.env[name]?.trim();
    return reader.data({ path: name, scope: 'user', note: name }, value ? { [name]: value } : {}).get(name);
  };
  const setting = (key: string): Field[] => settings.map((file) => file.get(key));
  const modeFields = [variable('FX_PERMISSION_MODE'), ...setting('permission_mode')];
  const stepFields = [
    variable('FX_MAX_AGENT_STEPS'),
    ...setting('max_agent_steps'),
    ...(workspace ? [workspace.get('max_agent_steps')] : []),
  ];

  const mode = first(modeFields, (field) => field.strict(types.keyOf(MODES)));
  const maxTurns = first(stepFields, (field) => field.lenient(steps));
  const effort = first(setting('effort'), (field) => field.lenient(types.keyOf(EFFORTS)));
  const rules = setting('permission').toReversed().flatMap(readKeyedRules);
  const broken = modeFields.find(({ failure }) => failure !== undefined);
  return {
    forcedModel: first([variable('FX_MODEL')], (field) => field.lenient(types.text)),
    model: first(setting('model'), (field) => field.lenient(types.text)),
    effort: effort && { ...effort, value: EFFORTS[effort.value] },
    permissionMode: mode && { ...mode, value: { mode: MODES[mode.value], mayLoosen: true } },
    maxTurns: maxTurns?.value ? maxTurns : undefined,
    layers: [
      ...keyedLayers(
        rules.map((rule) => ({ ...rule, key: RULE_KEYS.get(rule.key) ?? rule.key })),
        RULE_TARGETS,
        environment,
      ),
      keyedMcpLayer(rules),
      broken ? askInsteadOf(broken) : [],
    ].filter((layer) => layer.length > 0),
  };
}

function first<T>(fields: readonly Field[], read: (field: Field) => T | undefined): Sourced<T> | undefined {
  const field = fields.find(({ exists }) => exists);
  const value = field && read(field);
  return field && value !== undefined ? { value, origin: field.origin } : undefined;
}
