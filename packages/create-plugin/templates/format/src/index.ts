import { basename, join } from 'node:path';
import type { Plugin, ToolSelection } from '@troupejs/core';
import { addFormat, alias, conclude, defineVocabulary, grant, identify } from '@troupejs/kit/formats';
import { ignoreUnknownKeys, readModel, ToolNames, types } from '@troupejs/kit/formats';
import type { Field, FormatAgents, FormatReader } from '@troupejs/kit/formats';

const FORMAT = '__id__';

// A restricting key is never guessed at: a bad value there stops the agent loading.
const KEYS = { restricting: ['tools'], other: ['description', 'model'] };

// Troupe's tools, under the names and arguments that this format's prompts use.
const aliases = [
  alias('view', 'read', { file: 'path' }),
  alias('search', 'grep', { query: 'pattern', folder: 'path' }),
  alias('save', 'write', { file: 'path', text: 'content' }),
  alias('run', 'shell', { command: 'command' }),
];

async function agents(reader: FormatReader): Promise<FormatAgents> {
  const folder = join(reader.environment.projectRoot, `.${FORMAT}`, 'agents');
  const names = new ToolNames(Object.fromEntries(aliases.map(({ name, tools }) => [name, tools])), reader.services);
  const found = [];
  for (const place of reader.scan({ path: folder, scope: 'project' }, '.md')) {
    const markdown = await reader.markdown(place, KEYS);
    if (!markdown) continue;
    const { fields, body } = markdown;
    ignoreUnknownKeys(fields, KEYS);
    found.push(
      conclude(identify(FORMAT, basename(place.path, '.md'), fields), fields, {
        description: fields.get('description').lenient(types.text),
        model: readModel(fields.get('model')),
        mode: 'all',
        prompt: body,
        tools: readTools(fields.get('tools'), names),
        mcp: { base: 'none', rules: [] },
      }),
    );
  }
  return { agents: found };
}

/** With no list an agent has its parent's tools. An empty list means none, and an unknown name grants nothing. */
function readTools(field: Field, names: ToolNames): ToolSelection {
  if (!field.exists) return { base: 'inherit', rules: [] };
  const entries = names.listIn(field) ?? [];
  for (const entry of entries) if (!names.find(entry)) names.warnOfUnknown(field, entry);
  return { base: 'none', rules: entries.flatMap((entry) => grant(names.find(entry)?.tools ?? [], field.origin)) };
}

export default {
  name: `format-${FORMAT}`,
  apiVersion: 1,
  setup: (host) => addFormat(host, { name: FORMAT, vocabulary: defineVocabulary({ aliases }), agents }),
} satisfies Plugin;
