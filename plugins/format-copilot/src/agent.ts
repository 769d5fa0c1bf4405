import type { AgentIdentity } from '@troupejs/core';
import type { PermissionRule } from '@troupejs/kit/contracts';
import { conclude, ignoreUnknownKeys, originsOf, revoke, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, LoadedAgent, MarkdownFile } from '@troupejs/kit/formats';
import type { ServerNames, ToolNames } from '@troupejs/kit/formats';
import { hookFields } from '@troupejs/kit/hooks';
import { readHandoffs } from './handoffs.ts';
import { readCopilotHooks } from './hooks.ts';
import { chooseModel } from './model.ts';
import { readEntry } from './servers.ts';
import { readAccess } from './tools.ts';

export interface Context {
  readonly reader: FormatReader;
  readonly toolNames: ToolNames;
  readonly serverNames: ServerNames;
  /** Files name each other by their display names. A name that is none of those stays as it is. */
  readonly idOf: (name: string) => string;
}

const WITHOUT_EFFECT = ['target', 'argument-hint', 'metadata'];
export const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'agents', 'user-invocable', 'user-invokable', 'disable-model-invocation', 'infer', 'hooks'],
  other: ['name', 'description', 'model', 'mcp-servers', 'handoffs', ...WITHOUT_EFFECT],
};

const DEFAULT = "Copilot's default";
const LONGEST_BODY = 30_000;

export async function readAgent(
  identity: AgentIdentity,
  markdown: MarkdownFile,
  context: Context,
): Promise<LoadedAgent> {
  const { fields: file, body, bodyOrigin } = markdown;
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  checkFile(markdown);
  const entries = file.get('mcp-servers').strict(types.map) ? file.get('mcp-servers').entries() : [];
  const { tools, mcp, layer } = await readAccess(file.get('tools'), entries, context.toolNames, context.serverNames);
  const children = file.get('agents');
  const named = children.strict(types.names)?.map(context.idOf);
  const isPickable = file.get('user-invocable', 'user-invokable').strict(types.flag) ?? true;
  const isCallable = !(
    file.get('disable-model-invocation').strict(types.flag) ?? file.get('infer').strict(types.flag) === false
  );

  return conclude(identity, file, {
    description: file.get('description').lenient(types.text),
    mode: isPickable ? (isCallable ? 'all' : 'primary') : 'subagent',
    prompt: body,
    tools: { ...tools, rules: [...tools.rules, ...(named?.length === 0 ? revoke(['delegate'], children.origin) : [])] },
    mcp,
    mcpServers: entries.map((entry) => readEntry(entry, context.reader)),
    permissions: [layer, onlyThese(named, children)].filter((rules) => rules.length > 0),
    model: chooseModel(file.get('model'), context.reader.services),
    ...hookFields(readCopilotHooks(file.get('hooks'), context.reader)),
    delegation: { callable: isCallable, named },
    native: { handoffs: readHandoffs(file.get('handoffs'), context.idOf) },
    origins: {
      ...originsOf(file, ['description', 'model']),
      prompt: bodyOrigin,
      mode: file.get('user-invocable', 'user-invokable', 'disable-model-invocation', 'infer').originOr(DEFAULT),
      tools: file.get('tools').originOr(DEFAULT),
      mcp: file.get('tools').originOr(DEFAULT),
    },
  });
}

function checkFile({ fields: file, body }: MarkdownFile): void {
  if (!file.exists)
    file.warn('missing-frontmatter', 'With no frontmatter, this agent has every tool. Add "description" and "tools".');
  if (body.length > LONGEST_BODY)
    file.warn('long-prompt', `GitHub refuses a prompt of more than ${LONGEST_BODY} characters. Shorten it.`);
  for (const key of WITHOUT_EFFECT) file.get(key).ignore('Only Copilot uses this.');
  ignoreUnknownKeys(file, KEYS);
}

function onlyThese(agents: readonly string[] | undefined, { origin }: Field): PermissionRule[] {
  if (!agents?.length || agents.includes('*')) return [];
  const rule = { effect: 'delegate', text: `agents: ${agents.join(', ')}`, origin } as const;
  const lifted = agents.map((pattern): PermissionRule => ({
    ...rule,
    decision: 'defer',
    subject: { type: 'wildcard', pattern },
  }));
  return [{ ...rule, decision: 'deny' }, ...lifted];
}
