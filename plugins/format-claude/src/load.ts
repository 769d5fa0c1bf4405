import { basename, dirname, join, relative, sep } from 'node:path';
import type { AgentIdentity } from '@troupejs/core';
import { isInside } from '@troupejs/kit/files';
import { identify, ServerNames, slugOf, ToolNames, types, warnOfNamesakes } from '@troupejs/kit/formats';
import type { Field, FormatAgents, FoundAgent, LoadedAgent, MarkdownFile, Place } from '@troupejs/kit/formats';
import { BUILTINS_OFFERED, dialectOf, KEYS, readAgent, type Context } from './agent.ts';
import { BUILTINS } from './builtins.ts';
import { readInline } from './inline.ts';
import { agentPaths, type ClaudePlugin } from './plugins.ts';
import { readSharedRules } from './settings.ts';
import type { Setup } from './setup.ts';
import { TOOLS } from './vocabulary.ts';

const LONGEST_NAME = 64;

export async function loadAgents(setup: Setup, inline: readonly string[]): Promise<FormatAgents> {
  const { reader, managed, project, user, plugins } = setup;
  const toolNames = new ToolNames(TOOLS, reader.services);
  const shared = await readSharedRules(setup, toolNames);
  const context: Context = { ...setup, toolNames, shared, serverNames: new ServerNames(reader.services) };

  const written = [
    ...(await readFolder({ path: join(managed, '.claude/agents'), scope: 'user' }, context)),
    ...(await readInline(inline, context)),
  ];
  for (const folder of project)
    written.push(...(await readFolder({ path: join(folder, 'agents'), scope: 'project' }, context)));
  written.push(...(await readFolder({ path: join(user, 'agents'), scope: 'user' }, context)));

  const taken = new Set(written.map(({ id }) => id));
  const fromPlugins = await Promise.all(plugins.map((plugin) => readPlugin(plugin, taken, context)));
  const builtins = BUILTINS.map(({ dialect, prompt, ...fields }) => {
    const markdown = reader.builtin(fields, prompt);
    return readAgent(identify('claude', fields.name, markdown.fields), markdown, dialect, context);
  });
  return {
    agents: [...written, ...fromPlugins.flat(), ...(await Promise.all(builtins))],
    setUp: { ...shared.setUp, builtins: BUILTINS_OFFERED['claude-code'] },
    settings: setup.settings,
    preferred: shared.defaultAgent === undefined ? undefined : { name: `claude:${shared.defaultAgent}`, rank: 20 },
  };
}

async function readFolder(folder: Place, context: Context): Promise<LoadedAgent[]> {
  const places = context.reader.scan(folder, '.md', { recursive: true });
  const agentFolders = places.filter(({ path }) => isAgentMd(path)).map(({ path }) => dirname(path));
  const found: FoundAgent[] = [];
  for (const place of places) {
    const markdown = await context.reader.markdown(place, KEYS);
    if (!markdown) continue;
    const { fields: file } = markdown;
    if (!file.get('name').exists && !isAgentMd(place.path)) {
      const isResource =
        /^readme\./i.test(basename(place.path)) ||
        agentFolders.some((each) => each !== folder.path && isInside(each, place.path));
      if (isResource || file.failure === undefined) {
        file.dismiss();
        if (!isResource) {
          file.warn(
            'missing-name',
            'This file has no "name", so it is taken for documentation. Add one to make it an agent.',
          );
        }
        continue;
      }
    }
    found.push(await readFile(identify('claude', readName(file), file), markdown, context));
  }
  return warnOfNamesakes(found);
}

/** A plugin's agent is `plugin:subfolder:name`. It also answers to its bare name, unless a written agent has that. */
async function readPlugin(plugin: ClaudePlugin, taken: ReadonlySet<string>, context: Context): Promise<LoadedAgent[]> {
  const found: FoundAgent[] = [];
  for (const path of agentPaths(plugin)) {
    const source: Place = { path, scope: 'plugin' };
    for (const place of /\.md$/i.test(path) ? [source] : context.reader.scan(source, '.md', { recursive: true })) {
      const markdown = await context.reader.markdown(place, KEYS);
      if (!markdown || (!markdown.fields.exists && markdown.fields.failure === undefined)) continue;
      const { fields: file } = markdown;
      const name = file.get('name').exists ? readName(file) : fileName(place.path);
      const subfolders = relative(path, place.path)
        .split(sep)
        .slice(0, isAgentMd(place.path) ? -2 : -1);
      const parts = [plugin.name, ...subfolders, name];
      const identity = identify('claude', parts.join(':'), file, parts.map(slugOf).join(':'));
      const aliases = taken.has(`claude:${slugOf(name)}`) ? [] : [name, slugOf(name)];
      found.push(await readFile({ ...identity, aliases }, markdown, context));
    }
  }
  return warnOfNamesakes(found);
}

async function readFile(identity: AgentIdentity, markdown: MarkdownFile, context: Context): Promise<FoundAgent> {
  const dialect = dialectOf(markdown.fields, context.options.dialect);
  return { agent: await readAgent(identity, markdown, dialect, context), file: markdown.fields };
}

/** A file whose name cannot be read is rejected under the name that its path suggests. */
function readName(file: Field): string {
  const field = file.get('name');
  const name = file.failure === undefined ? field.required(types.label) : types.label.read(field.value);
  if (name === undefined) return fileName(file.place.path);
  if (name.length > LONGEST_NAME || name.startsWith('-')) {
    field.fail('invalid-name', `A name has at most ${LONGEST_NAME} characters and does not start with "-". Change it.`);
  } else if (name !== slugOf(name)) {
    field.warn(
      'irregular-name',
      `"${name}" is not in kebab case, so it also answers to "${slugOf(name)}". Use that as its name.`,
    );
  }
  return name;
}

function isAgentMd(path: string): boolean {
  return basename(path).toLowerCase() === 'agent.md';
}

function fileName(path: string): string {
  return isAgentMd(path) ? basename(dirname(path)) : basename(path).replace(/\.md$/i, '');
}
