import { join, relative } from 'node:path';
import { askInsteadOf, describeRule, isDefinition, readModel, ToolNames, types } from '@troupejs/kit/formats';
import type { Field, FormatAgents, FormatReader, LoadedAgent, Place } from '@troupejs/kit/formats';
import { identityOf, mergeAgent, type Context } from './agent.ts';
import { BUILTINS } from './builtins.ts';
import { layerBuilder } from './layers.ts';
import { readLimits } from './limits.ts';
import { KEYS, readPart, type Part } from './part.ts';
import type { Setup } from './setup.ts';
import { setUpOf } from './shared.ts';
import { mergeLimits } from './stacks.ts';
import { expanded } from './variables.ts';
import { TOOLS } from './vocabulary.ts';

export async function loadAgents(setup: Setup): Promise<FormatAgents> {
  const { reader, sources, configs } = setup;
  const context = readContext(configs, reader);
  const { names } = context;
  const parts = BUILTINS.map(({ name, prompt, ...fields }) =>
    readPart('builtin', name, reader.builtin(fields, prompt), reader, names),
  );
  for (const { configs: files, folder } of sources) {
    parts.push(...files.flatMap((config) => readEntries(config, reader, names)));
    if (folder) parts.push(...(await readFolders(folder, reader, names)));
  }

  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const { id } = identityOf(part);
    groups.set(id, [...(groups.get(id) ?? []), part]);
  }
  const agents = [...groups.values()].flatMap((group) => resolveGroup(group, context));
  return { agents, preferred: readDefault(configs, agents, reader), setUp: setUpOf(setup, context), settings: configs };
}

function readContext(configs: readonly Field[], reader: FormatReader): Context {
  const names = new ToolNames(TOOLS, reader.services);
  const shared = configs.map((config) => {
    const fields = new Map(
      ['tools', 'permission', 'permissions'].map((key) => [key, expanded(config.get(key), reader)]),
    );
    const limits = readLimits(
      { place: config.place, get: (key) => fields.get(key) ?? config.get(key) },
      'OpenCode agents',
      reader,
      names,
    );
    return { limits, broken: [...fields.values()].find(({ failure }) => failure !== undefined) };
  });
  const modelField = settingsOf(configs, reader, 'model').findLast(({ failure }) => failure === undefined);
  const model = modelField && readModel(modelField);
  return {
    names,
    layersOf: layerBuilder(names, reader.environment),
    limits: mergeLimits(shared.map(({ limits }) => limits)),
    layers: shared.flatMap(({ broken }) => (broken ? [askInsteadOf(broken)] : [])),
    model: model ? { name: model, origin: modelField.origin } : undefined,
  };
}

function readEntries(config: Field, reader: FormatReader, names: ToolNames): Part[] {
  return ['mode', 'agent', 'agents'].flatMap((key) =>
    (types.map.read(config.get(key).value) ? config.get(key).entries() : []).map((entry) => {
      const fields = expanded(entry, reader);
      fields.strict(types.map);
      return asMode(key === 'mode', readPart('entry', entry.key, { fields, body: '', bodyOrigin: {} }, reader, names));
    }),
  );
}

/** In rising precedence: of two namesakes, the first by path wins. */
async function readFolders(parent: Place, reader: FormatReader, names: ToolNames): Promise<Part[]> {
  const parts: Part[] = [];
  for (const folder of ['agent', 'agents', 'mode', 'modes']) {
    const root = join(parent.path, folder);
    for (const place of reader.scan({ ...parent, path: root }, '.md', { recursive: true })) {
      const markdown = await reader.markdown(place, KEYS);
      if (!markdown) continue;
      const name =
        markdown.fields.get('name').lenient(types.label) ?? relative(root, place.path).slice(0, -'.md'.length);
      parts.push(asMode(folder.startsWith('mode'), readPart('markdown', name, markdown, reader, names)));
    }
  }
  return parts.reverse();
}

function asMode(isMode: boolean, part: Part): Part {
  return isMode ? { ...part, values: { ...part.values, mode: 'primary' } } : part;
}

/** The agent that these namesakes make, then each Markdown file that a higher one replaces. */
function resolveGroup(group: readonly Part[], context: Context): LoadedAgent[] {
  const [winner, ...replaced] = group.filter(({ kind }) => kind === 'markdown').reverse();
  for (const lower of replaced) if (winner) warnOfReplacement(winner, lower);
  const kept = group.filter((part) => !replaced.includes(part)) as [...Part[], Part];
  return [mergeAgent(kept, context), ...replaced.map((part) => mergeAgent([part], context))];
}

function warnOfReplacement(winner: Part, lower: Part): void {
  const restrictions = ({ limits: { switches, rules, moreRules } }: Part): string[] => [
    ...switches.flatMap(({ key, on }) => (on ? [] : `${key}: false`)),
    ...[...rules, ...moreRules].filter(({ decision }) => decision === 'deny' || decision === 'ask').map(describeRule),
  ];
  const lost = restrictions(lower).filter((text) => !restrictions(winner).includes(text));
  if (winner.file.place.scope === lower.file.place.scope) {
    lower.file.warn(
      'duplicate-name',
      `${winner.file.place.path} is also named "${lower.name}", and is the one used. Rename one.`,
    );
  }
  if (lost.length > 0) {
    winner.file.warn(
      'lost-restriction',
      `This replaces ${lower.file.place.path} whole, and lacks its ${lost.join(', ')}. Copy what should still hold.`,
    );
  }
}

function readDefault(
  configs: readonly Field[],
  agents: readonly LoadedAgent[],
  reader: FormatReader,
): FormatAgents['preferred'] {
  const named = configs.filter((config) => typeof config.get('agent').value === 'string');
  // A broken file still has its say, or an agent with more tools would run in place of the one that it names.
  const field = [...settingsOf(named, reader, 'agent'), ...settingsOf(configs, reader, 'default_agent')].at(-1);
  const name = field?.lenient(types.text);
  if (name === undefined) return undefined;
  if (agents.some((agent) => agent.name === name && isDefinition(agent) && agent.hidden)) {
    field?.warn(
      'hidden-default',
      `The default agent "${name}" is hidden, which OpenCode itself refuses. Choose a visible one.`,
    );
  }
  return { name: `opencode:${name}`, rank: 10 };
}

function settingsOf(configs: readonly Field[], reader: FormatReader, key: string): Field[] {
  return configs.filter((config) => config.get(key).exists).map((config) => expanded(config.get(key), reader));
}
