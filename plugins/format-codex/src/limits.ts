import type { Gate, Origin, Run, ToolRule } from '@troupejs/core';
import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { revoke, types, type Field, type ValueType } from '@troupejs/kit/formats';

const sandboxMode = types.oneOf('read-only', 'workspace-write', 'danger-full-access');
const approvalPolicy = types.oneOf('untrusted', 'on-request', 'on-failure', 'never');
const webSearch = types.oneOf('disabled', 'cached', 'indexed', 'live');

interface Setting<T> {
  readonly value: T;
  readonly origin: Origin;
}

/** What one layer of configuration says. Whatever it omits comes from the next. */
export interface Limits {
  readonly sandbox?: Setting<NonNullable<ReturnType<typeof sandboxMode.read>>>;
  readonly approval?: Setting<string>;
  readonly search?: Setting<string | boolean>;
  readonly shell?: Setting<boolean>;
  readonly depth?: Setting<number>;
}

/** `chosenBy` is the file that brings the layer in, as a project may do with a profile of the user's. */
export function readLimits(layer: Field, chosenBy = layer): Limits {
  const [approval, tools, profile] = [
    layer.get('approval_policy'),
    layer.get('tools'),
    layer.get('default_permissions'),
  ];
  if (tools.exists && !types.map.read(tools.value))
    tools.fail('invalid-value', 'Codex has no list of tools. Limit the agent with "sandbox_mode".');
  if (profile.exists) profile.fail('unsupported', 'Troupe cannot enforce a permission profile. Use "sandbox_mode".');
  if (approval.exists && approval.value !== 'untrusted') approval.ignore("Troupe's permission mode decides what asks.");
  return {
    sandbox: readSandbox(
      layer.get('sandbox_mode'),
      [layer, chosenBy].some(({ place }) => place.scope === 'project'),
    ),
    approval: unlessTable(approval, approvalPolicy),
    search: setting(layer.get('web_search'), webSearch) ?? unlessTable(tools.get('web_search'), types.flag),
    shell: setting(layer.get('features').get('shell_tool'), types.flag),
    depth: setting(layer.get('agents').get('max_depth'), types.count),
  };
}

function setting<T>(field: Field, type: ValueType<T>): Setting<T> | undefined {
  const value = field.strict(type);
  return value === undefined ? undefined : { value, origin: field.origin };
}

/** A table in these places holds options for something that stays on. */
function unlessTable<T>(field: Field, type: ValueType<T>): Setting<T> | undefined {
  return types.map.read(field.value) ? undefined : setting(field, type);
}

function readSandbox(field: Field, isProjects: boolean): Limits['sandbox'] {
  const sandbox = setting(field, sandboxMode);
  if (sandbox?.value !== 'danger-full-access' || !isProjects) return sandbox;
  field.warn('too-loose', 'A project never gets "danger-full-access", so this counts as "workspace-write".');
  return { ...sandbox, value: 'workspace-write' };
}

/** `layers` are highest precedence first. */
export function applyLimits(layers: readonly Limits[]): {
  tools: ToolRule[];
  layers: PermissionLayer[];
  maxDepth: number;
} {
  const first = <Key extends keyof Limits>(key: Key): Limits[Key] => layers.find((layer) => layer[key])?.[key];
  const [sandbox, approval, search, shell] = [first('sandbox'), first('approval'), first('search'), first('shell')];
  const maxDepth = first('depth')?.value ?? 1;
  const tools: ToolRule[] = [
    ...(maxDepth === 1 ? revoke(['delegate'], { note: 'agents.max_depth is 1' }) : []),
    ...(search?.value === 'disabled' || search?.value === false ? revoke(['web_search'], search.origin) : []),
  ];
  if (sandbox?.value === 'read-only') tools.push({ grant: false, can: 'write', origin: sandbox.origin });
  if (shell?.value === false) tools.push({ grant: false, can: 'execute', origin: shell.origin });
  const asking: PermissionLayer =
    approval?.value === 'untrusted'
      ? [{ decision: 'ask', effect: 'execute', text: 'approval_policy = "untrusted"', origin: approval.origin }]
      : [];
  return { tools, layers: [sandboxRules(sandbox), asking].filter((layer) => layer.length > 0), maxDepth };
}

function sandboxRules(sandbox: Limits['sandbox']): PermissionRule[] {
  if (!sandbox || sandbox.value === 'danger-full-access') return [];
  const { value, origin } = sandbox;
  const text = `sandbox_mode = "${value}"`;
  const subject = value === 'read-only' ? undefined : ({ type: 'outside' } as const);
  const unconfined = `${text}, while no sandbox is in force`;
  return [
    { decision: 'deny', effect: 'write', subject, text, origin },
    { decision: 'ask', effect: 'execute', everyTime: true, unlessConfined: true, text: unconfined, origin },
  ];
}

/** Codex counts from its own session, so a Codex agent is one level down wherever it starts. */
export const depthGate: Gate = {
  name: 'codex-depth',
  check({ effects }, run) {
    const { source, native } = run.agent;
    if (source.format !== 'codex' || !effects.some(({ type }) => type === 'delegate')) return undefined;
    if (depthOf(run) < Number(native?.maxDepth)) return undefined;
    return { decision: 'deny', reason: 'agents.max_depth is reached. Do the work yourself.' };
  },
};

function depthOf(run: Run | undefined): number {
  return run?.agent.source.format === 'codex' ? 1 + depthOf(run.parent) : 0;
}
