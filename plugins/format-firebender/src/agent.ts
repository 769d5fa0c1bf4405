import type { AgentIdentity } from '@troupejs/core';
import { conclude, ignoreUnknownKeys, originsOf, readModel, types } from '@troupejs/kit/formats';
import type { Field, FrontmatterKeys, LoadedAgent, MarkdownFile, ServerNames, ToolNames } from '@troupejs/kit/formats';
import { readAccess } from './tools.ts';

export interface Context {
  readonly toolNames: ToolNames;
  readonly serverNames: ServerNames;
}

export const KEYS: FrontmatterKeys = {
  restricting: ['tools'],
  other: ['name', 'description', 'color', 'icon', 'model', 'callable'],
};

export const MARKER = { FIREBENDER_TERMINAL: 'true' };

const color = types.matching(
  /^(#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|rgb\(\s*\d{1,3}\s*(,\s*\d{1,3}\s*){2}\)|[a-z]+)$/i,
  'a name, "#RRGGBB" or "rgb(r, g, b)"',
);
const icon = types.matching(/^(\/|~\/|[a-z]:[\\/]).*\.(svg|png)$/i, 'the absolute path of an SVG or PNG file');

export async function readAgent(
  identity: AgentIdentity,
  markdown: MarkdownFile,
  context: Context,
): Promise<LoadedAgent> {
  const { fields: file, body, bodyOrigin } = markdown;
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const description = file.get('description').lenient(types.text);
  const callable = file.get('callable').lenient(types.flag) ?? false;
  if (callable && description === undefined) {
    file
      .get('callable')
      .warn('missing-description', 'The main agent chooses by "description", and this agent has none. Add one.');
  }
  const { tools, mcp, layers, isLimited } = await readAccess(file.get('tools'), context.toolNames, context.serverNames);
  ignoreUnknownKeys(file, KEYS);

  return conclude(identity, file, {
    description,
    mode: callable ? 'all' : 'primary',
    prompt: body,
    tools,
    mcp,
    permissions: layers,
    model: readModel(file.get('model')) ?? 'default',
    color: readColor(file.get('color')),
    icon: file.get('icon').lenient(icon),
    keepLastGood: true,
    shellEnv: MARKER,
    delegation: { builtins: [], capsChildren: isLimited ? 'always' : undefined },
    origins: {
      ...originsOf(file, ['description']),
      prompt: bodyOrigin,
      mode: file.get('callable').originOr("Firebender's default"),
      model: file.get('model').originOr("Firebender's default"),
      tools: file.get('tools').originOr("Firebender's default"),
      mcp: file.get('tools').originOr("Firebender's default"),
    },
  });
}

function readColor(field: Field): string | undefined {
  if (field.value !== null) return field.lenient(color);
  field.drop(
    'invalid-value',
    '"color" is blank. In YAML an unquoted # starts a comment, so write "#RRGGBB" in quotes.',
  );
  return undefined;
}
