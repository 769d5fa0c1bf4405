import type { AgentIdentity } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { conclude, ignoreUnknownKeys, originsOf, readModel, refuseMisspeltLimits, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, LoadedAgent } from '@troupejs/kit/formats';
import { applyLimits, readLimits, type Limits } from './limits.ts';
import { readOwnServers } from './servers.ts';

export interface Context {
  readonly reader: FormatReader;
  /** From each `config.toml`, highest precedence first. */
  readonly defaults: readonly Limits[];
  /** For each `config.toml` that is broken. */
  readonly standIns: readonly PermissionLayer[];
}

/** An agent as it was found. */
export interface Role {
  readonly file: Field;
  /** Its table in `config.toml`, which is also its `file` when it names none. */
  readonly entry?: Field;
  readonly fallbackName: string;
}

// prettier-ignore
const WITHOUT_EFFECT = [
  'nickname_candidates', 'skills', 'sandbox_workspace_write', 'shell_environment_policy', 'model_provider', 'personality',
  'model_verbosity', 'model_reasoning_summary', 'model_instructions_file', 'service_tier', 'permissions',
];
// prettier-ignore
const KEYS: FrontmatterKeys = {
  restricting: ['sandbox_mode', 'approval_policy', 'web_search', 'mcp_servers', 'default_permissions'],
  other: [
    'name', 'description', 'developer_instructions', 'config_file', 'model', 'model_reasoning_effort', 'tools', 'features',
    'agents', ...WITHOUT_EFFECT,
  ],
};

const effort = types.oneOf('none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max');

export function readAgent(identity: AgentIdentity, { file, entry }: Role, context: Context): LoadedAgent {
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const instructions = file.get('developer_instructions');
  const prompt = entry ? instructions.strict(types.text) : instructions.required(types.text);
  const description = [file, entry ?? file].map((each) => each.get('description')).find(({ exists }) => exists);
  if (!description || !(entry ?? file.get('name')).exists) {
    file.warn('missing-field', `Codex refuses an agent with no "${description ? 'name' : 'description'}". Add one.`);
  }
  checkKeys(file);
  const { tools, layers, maxDepth } = applyLimits([readLimits(file), ...context.defaults]);
  const { servers, rules } = readOwnServers(file.get('mcp_servers'), context.reader);

  return conclude(identity, file, {
    description: description?.lenient(types.text),
    mode: 'all',
    prompt: prompt ?? '',
    tools: { base: 'inherit', rules: tools },
    mcp: { base: 'inherit', rules },
    mcpServers: servers,
    permissions: [...context.standIns, ...layers],
    model: readModel(file.get('model')),
    effort: file.get('model_reasoning_effort').lenient(effort),
    delegation: { capsChildren: 'always' },
    native: { maxDepth },
    origins: {
      ...originsOf(file, ['description', 'model']),
      prompt: instructions.origin,
      effort: file.get('model_reasoning_effort').originOr("Codex's default"),
      tools: file.get('sandbox_mode').originOr("Codex's default"),
      mcp: file.get('mcp_servers').originOr("Codex's default"),
    },
  });
}

function checkKeys(file: Field): void {
  refuseMisspeltLimits(file, KEYS);
  for (const field of strayModes(file)) {
    const advice = 'Write sandbox_mode = "…" above the first [table].';
    field.fail('misplaced-restriction', `"${field.trail.join('.')}" would limit nothing. ${advice}`);
  }
  if (file.failure === undefined) ignoreUnknownKeys(file, KEYS);
  for (const key of WITHOUT_EFFECT) file.get(key).ignore('Troupe does not use this setting.');
}

/** In TOML, a line that is added at the end of a file lands in its last table. */
function strayModes(table: Field, depth = 0): Field[] {
  return table.entries().flatMap((field) => {
    const isStray = field.key === (depth === 0 ? 'sandbox' : 'sandbox_mode');
    return isStray ? field : strayModes(field, depth + 1);
  });
}
