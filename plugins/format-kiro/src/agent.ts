import { dirname } from 'node:path';
import { messageOf, type AgentIdentity, type Origin } from '@troupejs/core';
import { resolvePath } from '@troupejs/kit/files';
import { conclude, ignoreUnknownKeys, originsOf, readModel, types } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, LoadedAgent, MarkdownFile, ToolNames } from '@troupejs/kit/formats';
import { hookFields } from '@troupejs/kit/hooks';
import { readKiroHooks } from './hooks.ts';
import { readRules } from './rules.ts';
import { readEntry } from './setup.ts';
import { readAccess } from './tools.ts';

export interface Context {
  readonly reader: FormatReader;
  readonly toolNames: ToolNames;
  /** The names of the servers in `settings/mcp.json`. */
  readonly shared: readonly string[];
}

const WITHOUT_EFFECT = ['$schema', 'welcomeMessage', 'keyboardShortcut', 'toolAliases'];
// prettier-ignore
export const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'toolsSettings', 'hooks', 'permissions'],
  other: [
    'name', 'description', 'prompt', 'promptFile', 'model', 'allowedTools', 'mcpServers', 'includeMcpJson',
    'useLegacyMcpJson', 'resources', ...WITHOUT_EFFECT,
  ],
};

export function readAgent(identity: AgentIdentity, markdown: MarkdownFile, context: Context): LoadedAgent {
  const { fields: file } = markdown;
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const { reader } = context;
  if (file.get('permissions').exists) {
    file
      .get('permissions')
      .fail('unsupported', 'Troupe cannot enforce "permissions". Write the limits under "toolsSettings".');
  }
  for (const key of WITHOUT_EFFECT) file.get(key).ignore('Only Kiro uses this.');
  ignoreUnknownKeys(file, KEYS);

  const own = file.get('mcpServers').entries();
  const takesShared = file.get('includeMcpJson', 'useLegacyMcpJson').lenient(types.flag) ?? false;
  const servers = [...own.map(({ key }) => key), ...(takesShared ? context.shared : [])];
  const resources = readResources(file.get('resources'));
  const hasSkills = resources.some((each) => each.startsWith('skill://'));
  const { prompt, origin } = readPrompt(markdown, reader);
  const model = file.get('model').isBlank ? undefined : readModel(file.get('model'));
  const { layers, named } = readRules(file, identity.name, context);

  return conclude(identity, file, {
    description: file.get('description').lenient(types.text),
    mode: 'all',
    prompt,
    ...readAccess(file.get('tools'), servers, hasSkills, context.toolNames),
    mcpServers: own.map((entry) => readEntry(entry, reader)),
    permissions: layers,
    model: model === 'auto' ? undefined : model,
    ...hookFields(readKiroHooks(file.get('hooks'), reader)),
    delegation: { builtins: [], named },
    native: { resources: resources.flatMap((each) => /^file:\/\/(.+)/.exec(each)?.[1] ?? []) },
    origins: {
      ...originsOf(file, ['description', 'model']),
      prompt: origin,
      tools: file.get('tools').originOr("Kiro's default"),
      mcp: file.get('tools').originOr("Kiro's default"),
    },
  });
}

function readResources(field: Field): string[] {
  return (field.lenient(types.list) ? field.entries() : []).flatMap((item) => {
    if (typeof item.value === 'string' && /^(file|skill):\/\//.test(item.value)) return item.value;
    item.drop('unsupported', 'Troupe reads only the resources that start with file:// or skill://.');
    return [];
  });
}

function readPrompt(
  { fields, body, bodyOrigin }: MarkdownFile,
  reader: FormatReader,
): { prompt: string; origin: Origin } {
  const field = fields.get('prompt', 'promptFile');
  const written = field.isBlank ? undefined : field.strict(types.text);
  if (body || written === undefined) return { prompt: body, origin: bodyOrigin };
  if (field.key === 'prompt' && !written.startsWith('file://')) return { prompt: written, origin: field.origin };

  const { place } = fields;
  // Kiro starts at the agent's own folder. Real files also start at the one above it, where that can mean only one file.
  const candidates = [dirname(place.path), dirname(dirname(place.path))].map((folder) =>
    resolvePath(written.replace(/^file:\/\//, ''), folder, reader.environment.home),
  );
  const path = candidates.find((each) => reader.exists(each)) ?? candidates[0] ?? '';
  reader.noteUse(path, 'agent');
  try {
    const text = reader.text({ path, scope: place.scope });
    if (text !== undefined) return { prompt: text.replaceAll('\r\n', '\n').trim(), origin: { path, line: 1 } };
    field.block('missing-file', `Its prompt, ${path}, does not exist. Correct the path.`);
  } catch (error) {
    field.block('unreadable-file', messageOf(error));
  }
  return { prompt: '', origin: field.origin };
}
