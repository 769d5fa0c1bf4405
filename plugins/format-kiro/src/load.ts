import { basename, extname } from 'node:path';
import {
  identify,
  placeIn,
  readIgnoreFile,
  ToolNames,
  types,
  warnOfDeeperAgents,
  warnOfIgnoredFiles,
  warnOfNamesakes,
} from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, FoundAgent, MarkdownFile, Place } from '@troupejs/kit/formats';
import { KEYS, readAgent, type Context } from './agent.ts';
import { foldersOf, ignoreFiles, readServers } from './setup.ts';
import { TOOLS } from './vocabulary.ts';

const EDITOR_HOOK =
  'Troupe does not run the hooks of Kiro\'s editor, and this may be a guard. Give it to an agent, under "hooks".';

export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const folders = foldersOf(reader);
  const setUp = { permissions: ignoreFiles(reader).map((place) => readIgnoreFile(reader, place)) };
  if (folders.length === 0) return { agents: [], setUp };
  const shared = (await readServers(reader)).map(({ name }) => name);
  const context: Context = { reader, shared, toolNames: new ToolNames(TOOLS, reader.services) };
  const found: FoundAgent[] = [];
  for (const folder of folders) {
    const hooks = reader.scan(placeIn(folder, 'hooks'), '').filter(({ path }) => /\.(hook|json)$/.test(path));
    warnOfIgnoredFiles(reader, hooks, EDITOR_HOOK);
    found.push(...(await readFolder(placeIn(folder, 'agents'), context)));
  }
  return { agents: warnOfNamesakes(found), setUp };
}

/** The JSON files come first, since a Markdown file beside them may be the prompt of one. */
async function readFolder(folder: Place, context: Context): Promise<FoundAgent[]> {
  const { reader } = context;
  const found: FoundAgent[] = [];
  const add = (markdown: MarkdownFile): void => {
    const { fields: file } = markdown;
    const { path } = file.place;
    const identity = identify('kiro', file.get('name').lenient(types.label) ?? basename(path, extname(path)), file);
    found.push({ agent: readAgent(identity, markdown, context), file });
  };
  warnOfDeeperAgents(reader, folder, '.json');
  for (const place of reader.scan(folder, '.json')) {
    const fields = await reader.json(place);
    if (fields) add({ fields, body: '', bodyOrigin: {} });
  }
  for (const place of reader.scan(folder, '.md').filter(({ path }) => !reader.used.has(path))) {
    const markdown = await reader.markdown(place, KEYS);
    if (!markdown) continue;
    if (markdown.fields.exists || markdown.fields.failure !== undefined) add(markdown);
    else if (!/^readme\./i.test(basename(place.path))) {
      markdown.fields.warn(
        'missing-frontmatter',
        'This has no frontmatter, and is the prompt of no agent. Name it under "prompt" in one.',
      );
    }
  }
  return found;
}
