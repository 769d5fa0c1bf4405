import { basename, join } from 'node:path';
import type { AgentIdentity } from '@troupejs/core';
import type { McpServer } from '@troupejs/kit/contracts';
import { conclude, ignoreUnknownKeys, originsOf, readModel, slugOf, types } from '@troupejs/kit/formats';
import type { Field, FrontmatterKeys, LoadedAgent, MarkdownFile, ServerNames, ToolNames } from '@troupejs/kit/formats';
import { hookFields } from '@troupejs/kit/hooks';
import { withDefaults } from '@troupejs/kit/powers';
import { agentsIn } from './entries.ts';
import { readClaudeHooks } from './hooks.ts';
import { readMemory } from './memory.ts';
import { readMode } from './modes.ts';
import { readClaudeServer } from './servers.ts';
import type { SharedRules } from './settings.ts';
import { skillFolders, type Dialect, type Setup } from './setup.ts';
import { readToolLists, selectMcp, selectTools, toolLayers } from './tools.ts';

export interface Context extends Setup {
  readonly toolNames: ToolNames;
  readonly serverNames: ServerNames;
  readonly shared: SharedRules;
}

export const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'disallowedTools', 'permissionMode', 'maxTurns', 'mcp', 'mcpServers', 'hooks', 'isolation'],
  other: ['name', 'description', 'model', 'skills', 'memory', 'background', 'effort', 'color', 'initialPrompt'],
};

/** A definition that is in no file has no body. */
const INLINE_KEYS: FrontmatterKeys = { ...KEYS, other: [...KEYS.other, 'prompt'] };

// prettier-ignore
const CLAUDE_CODE_KEYS = [
  'disallowedTools', 'permissionMode', 'maxTurns', 'mcpServers', 'hooks', 'memory', 'background', 'effort', 'isolation', 'initialPrompt',
];

/** In Friday these aliases name one version each, and do not move on to the newest. */
const FRIDAY_MODELS = { sonnet: 'anthropic/claude-sonnet-4-6', haiku: 'anthropic/claude-haiku-4-5-20251001' };

const color = types.oneOf('red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan');
const effort = types.oneOf('low', 'medium', 'high', 'xhigh', 'max');

export const BUILTINS_OFFERED: Readonly<Record<Dialect, readonly string[]>> = {
  friday: ['claude:web-search', 'claude:file-search', 'claude:code-review'],
  'claude-code': ['claude:explore', 'claude:plan', 'claude:general-purpose'],
};

/** Friday documents only `NAME/AGENT.md`, so any other file is Claude Code's unless it has Friday's own key. */
export function dialectOf(file: Field, fallback: Dialect = 'claude-code'): Dialect {
  if (basename(file.place.path).toLowerCase() === 'agent.md' || file.get('mcp').exists) return 'friday';
  return CLAUDE_CODE_KEYS.some((key) => file.get(key).exists) ? 'claude-code' : fallback;
}

export async function readAgent(
  identity: AgentIdentity,
  markdown: MarkdownFile,
  dialect: Dialect,
  context: Context,
): Promise<LoadedAgent> {
  const { fields: file, body, bodyOrigin } = markdown;
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const { reader, shared } = context;
  // A plugin's author does not get to run programs or loosen approval.
  const guarded = (key: string): Field | undefined => {
    if (file.place.scope !== 'plugin') return file.get(key);
    if (file.get(key).exists)
      file
        .get(key)
        .drop(
          'ignored-in-plugin',
          `"${key}" has no effect in a plugin's agent. Copy the file to .claude/agents to use it.`,
        );
    return undefined;
  };
  const [hooksField, modeField] = [guarded('hooks'), guarded('permissionMode')];

  const summary = file.get('description').exists ? undefined : summaryUnderTitle(body, file);
  const description = summary ?? file.get('description').required(types.text);
  const lists = readToolLists(file, context.toolNames);
  const { named, inline } = await readServerKeys(file.get('mcp'), guarded('mcpServers'), context);
  const memory = readMemory(file.get('memory'), identity.name, lists, context);
  const hooks = hookFields(hooksField ? readClaudeHooks(hooksField, reader, context.toolNames) : []);
  const isolation = file.get('isolation').strict(types.oneOf('worktree'));
  const forcedModel = shared.variables.CLAUDE_CODE_SUBAGENT_MODEL?.trim();
  const byDefault = `${dialect === 'friday' ? 'Friday' : 'Claude Code'}'s default`;
  ignoreUnknownKeys(file, file.place.path === '' ? INLINE_KEYS : KEYS);

  const own = {
    permissionMode: modeField && readMode(modeField, `"${identity.name}"`, reader),
    model: readModel(file.get('model')) ?? (dialect === 'friday' ? 'sonnet' : 'inherit'),
    effort: file.get('effort').lenient(effort),
    origins: {
      prompt: bodyOrigin,
      model: file.get('model').originOr(byDefault),
      tools: file.get('tools').originOr(byDefault),
      mcp: file.get('mcp', 'mcpServers', 'tools').originOr(byDefault),
      ...originsOf(file, ['description', 'effort', 'maxTurns', 'skills', 'permissionMode', 'isolation', 'mcpServers']),
    },
  };

  return conclude(identity, file, {
    description,
    dialect,
    mode: 'all',
    disabled: shared.disabled.has(slugOf(identity.name)),
    prompt: memory ? `${body}\n\n${memory.prompt}`.trim() : body,
    promptMode: 'replace',
    tools: selectTools(lists, dialect, memory?.tools ?? []),
    mcp: selectMcp(lists, dialect, named),
    mcpServers: inline,
    permissions: [...toolLayers(lists, dialect, reader.environment), memory?.layer ?? []].filter(
      (layer) => layer.length > 0,
    ),
    pinnedModels: dialect === 'friday' ? FRIDAY_MODELS : undefined,
    maxTurns: file.get('maxTurns').strict(types.count),
    skills: readSkills(file.get('skills'), context),
    color: file.get('color').lenient(color),
    initialPrompt: file.get('initialPrompt').lenient(types.text),
    isolation,
    asTop: withDefaults(own, shared.setUp.defaults, reader.environment.settings),
    shellEnv: { CLAUDECODE: '1' },
    delegation: {
      callable: summary === undefined ? undefined : false,
      background: file.get('background').lenient(types.flag),
      forcedModel: forcedModel && forcedModel !== 'inherit' ? forcedModel : undefined,
      builtins: BUILTINS_OFFERED[dialect],
      defaultChild: 'claude:general-purpose',
      named: lists.allowed.flatMap(agentsIn),
    },
    // Fields after a spread are several times slower to set, which shows with hundreds of agents.
    ...own,
    ...hooks,
    requires: [...(isolation ? [isolation] : []), ...hooks.requires],
  });
}

/** A file that opens like a document says plainly what it is for. Its own tool would not offer it, so no model is told of it here. */
function summaryUnderTitle(body: string, file: Field): string | undefined {
  const [, summary] = /^# .+\n+([^#\s].*)/.exec(body) ?? [];
  if (summary)
    file.warn('missing-description', '"description" is missing, so the agent runs only when you name it. Add one.');
  return summary?.trim();
}

/** The servers that an agent names, and those among them that it defines itself. */
async function readServerKeys(
  mcp: Field,
  mcpServers: Field | undefined,
  { reader, serverNames }: Context,
): Promise<{ named: Map<string, Field>; inline: McpServer[] }> {
  const named = new Map((mcp.strict(types.names) ?? []).map((name) => [name, mcp]));
  const definitions: Field[] = [];
  for (const item of Array.isArray(mcpServers?.value) ? mcpServers.entries() : mcpServers ? [mcpServers] : []) {
    if (types.map.read(item.value)) definitions.push(...item.entries());
    else for (const name of item.lenient(types.names) ?? []) named.set(name, item);
  }
  for (const [name, field] of named) await serverNames.check(field, name);
  for (const field of definitions) named.set(field.key, field);
  for (const [name, field] of named) {
    if (/[*?]/.test(name) && named.delete(name))
      field.warn('invalid-value', `"${name}" grants nothing. Name each server in full.`);
  }
  return { named, inline: definitions.map((field) => readClaudeServer(reader, field)) };
}

function readSkills(field: Field, context: Context): string[] | undefined {
  const skills = field.lenient(types.names);
  for (const skill of skills ?? []) {
    const isThere = skillFolders(context).some(({ path, prefix }) =>
      context.reader.exists(join(path, prefix ? skill.replace(`${prefix}:`, '') : skill, 'SKILL.md')),
    );
    if (!isThere)
      field.warn(
        'unknown-skill',
        `The skill "${skill}" was not found. Add .claude/skills/${skill}/SKILL.md, or remove the name.`,
      );
  }
  return skills;
}
