import type { AgentIdentity } from '@troupejs/core';
import { conclude, originsOf, readModel, refuseMisspeltLimits, types, unknownKeys } from '@troupejs/kit/formats';
import type { Field, FormatReader, FrontmatterKeys, LoadedAgent, MarkdownFile } from '@troupejs/kit/formats';
import type { ServerNames, ToolNames } from '@troupejs/kit/formats';
import { readEntry } from './servers.ts';
import { readAccess, without } from './tools.ts';

export interface Context {
  readonly reader: FormatReader;
  readonly toolNames: ToolNames;
  readonly serverNames: ServerNames;
  /** Each `settings.json`, highest precedence first. */
  readonly settings: readonly Field[];
}

/** Claude Code's keys, which can mean only one thing here. */
const BORROWED = ['maxTurns', 'disallowedTools'];

export const KEYS: FrontmatterKeys = {
  restricting: ['tools', 'max_turns', 'timeout_mins', 'kind', ...BORROWED],
  other: ['name', 'description', 'display_name', 'model', 'temperature', 'mcp_servers', 'mcpServers'],
};

const DEFAULT = "Gemini CLI's default";
const MAX_TURNS = 30;
const TIMEOUT_MINUTES = 10;
const MODEL_NAMES = new Map(Object.entries({ auto: 'inherit', pro: 'large', flash: 'medium', 'flash-lite': 'small' }));

export async function readAgent(
  identity: AgentIdentity,
  markdown: MarkdownFile,
  context: Context,
): Promise<LoadedAgent> {
  const { fields: file, body, bodyOrigin } = markdown;
  if (file.failure === undefined) checkFile(file);
  if (file.failure !== undefined) return { ...identity, rejected: file.failure };
  const servers = file.get('mcp_servers', 'mcpServers');
  const entries = servers.strict(types.map) ? servers.entries() : [];
  const model = readModel(file.get('model'));
  const displayName = file.get('display_name').lenient(types.label);
  const access = await readAccess(file.get('tools'), entries, context.toolNames, context.serverNames);
  const turns = ['max_turns', 'maxTurns'].flatMap((key) => file.get(key).strict(types.count) ?? []);
  const switches = context.settings.map((each) =>
    each.get('agents').get('overrides').get(identity.name).get('enabled'),
  );

  return conclude({ ...identity, aliases: displayName ? [displayName] : undefined }, file, {
    description: file.get('description').lenient(types.text),
    mode: 'all',
    disabled: switches.find(({ exists }) => exists)?.lenient(types.flag) === false,
    prompt: body,
    promptMode: 'replace',
    ...without(file.get('disallowedTools'), access, context.toolNames),
    mcpServers: entries.map((entry) => readEntry(entry, context.reader, context.settings)),
    model: MODEL_NAMES.get(model?.toLowerCase() ?? '') ?? model,
    sampling: { temperature: file.get('temperature').lenient(types.number) },
    maxTurns: turns.length > 0 ? Math.min(...turns) : MAX_TURNS,
    timeoutSeconds: (file.get('timeout_mins').strict(types.positive) ?? TIMEOUT_MINUTES) * 60,
    shellEnv: { GEMINI_CLI: '1' },
    origins: {
      ...originsOf(file, ['description', 'model']),
      prompt: bodyOrigin,
      tools: file.get('tools').originOr(DEFAULT),
      mcp: file.get('tools').originOr(DEFAULT),
      maxTurns: file.get('max_turns', 'maxTurns').originOr(DEFAULT),
      timeoutSeconds: file.get('timeout_mins').originOr(DEFAULT),
    },
  });
}

/** Gemini CLI refuses all of these. Here a file still loads where that grants nothing extra. */
function checkFile(file: Field): void {
  if (!file.exists) {
    const advice = 'Put "name" and "description" between two lines of "---", or start the name of the file with "_".';
    return file.fail('missing-frontmatter', `The file has no frontmatter. ${advice}`);
  }
  const kind = file.get('kind');
  const isRemote = /remote|a2a/i.test(String(kind.strict(types.text))) || file.get('agent_card_url').exists;
  if (kind.exists && !isRemote && !types.oneOf('local').read(kind.value)) {
    kind.warn('foreign-syntax', `"kind" is read as local. Gemini CLI refuses any other value than that and remote.`);
  }
  for (const field of BORROWED.map((key) => file.get(key)).filter(({ exists }) => exists)) {
    field.warn(
      'foreign-syntax',
      `"${field.key}" is Claude Code's key. It holds here, but Gemini CLI refuses the file.`,
    );
  }
  if (isRemote) {
    return file.get('kind').fail('unsupported', 'Troupe does not run remote agents. Use Gemini CLI for this one.');
  }
  refuseMisspeltLimits(file, KEYS);
  if (file.failure !== undefined) return;
  for (const field of unknownKeys(file, KEYS)) {
    field.drop('unknown-key', `"${field.key}" has no effect, and Gemini CLI refuses a file that has it. Remove it.`);
  }
  for (const field of [file.get('name'), file.get('description')]) {
    if (!field.exists) field.warn('missing-field', `Gemini CLI refuses an agent with no "${field.key}". Add one.`);
  }
  if (/[^a-z\d_-]/.test(types.label.read(file.get('name').value) ?? '')) {
    file.get('name').warn('invalid-value', 'Gemini CLI takes only a-z, 0-9, "-" and "_" in a name. Rename it.');
  }
}
