import type { AgentIdentity, Origin } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { conclude, ignoreUnknownKeys, originsOf, readModel, types } from '@troupejs/kit/formats';
import type { FrontmatterKeys, LoadedAgent, MarkdownFile } from '@troupejs/kit/formats';

export const KEYS: FrontmatterKeys = {
  restricting: ['readonly'],
  other: ['name', 'description', 'model', 'is_background', 'tools'],
};

export function readAgent(identity: AgentIdentity, { fields: file, body, bodyOrigin }: MarkdownFile): LoadedAgent {
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const isReadOnly = file.get('readonly').strict(types.flag) ?? false;
  const origin = file.get('readonly').originOr("Cursor's default");
  const model = readModel(file.get('model'));
  if (file.get('tools').exists) {
    file
      .get('tools')
      .drop('misspelt-restriction', 'Cursor has no "tools" list, so it limits nothing. Only "readonly" does.');
  }
  ignoreUnknownKeys(file, KEYS);

  return conclude(identity, file, {
    description: file.get('description').lenient(types.text),
    mode: 'all',
    prompt: body,
    tools: { base: 'inherit', rules: isReadOnly ? [{ grant: false, can: 'write', origin }] : [] },
    mcp: { base: 'inherit', rules: [] },
    permissions: isReadOnly ? [readOnlyRules(origin)] : [],
    model: model?.toLowerCase() === 'auto' ? 'inherit' : model,
    delegation: {
      background: file.get('is_background').lenient(types.flag),
      capsChildren: isReadOnly ? 'always' : undefined,
    },
    origins: { ...originsOf(file, ['description', 'model']), prompt: bodyOrigin, tools: origin },
  });
}

function readOnlyRules(origin: Origin): PermissionLayer {
  const rule = { text: 'readonly: true', origin };
  return [
    { ...rule, decision: 'deny', effect: 'write' },
    { ...rule, decision: 'ask', effect: 'execute', everyTime: true },
    { ...rule, decision: 'ask', effect: 'mcp', readOnly: false, everyTime: true },
  ];
}
