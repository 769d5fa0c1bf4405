import { basename, dirname } from 'node:path';
import { capabilitiesOf, slots, TroupeError, type Catalog, type Runtime } from '@troupejs/core';
import { agentWriterSlot, type AgentWriter } from '@troupejs/kit/contracts';
import { resolvePath } from '@troupejs/kit/files';
import { didYouMean } from '@troupejs/kit/text';
import { aliasesOf, findWriter } from '../write/writers.ts';

const USUAL_FORMAT = 'opencode';

/** The format is the one given, else the one whose folder `path` names, else the one that the project has most agents of. */
export function chooseTarget(
  given: { readonly format?: string; readonly path?: string },
  { entries }: Catalog,
  runtime: Runtime,
): { writer: AgentWriter; folder?: string } {
  const { environment } = runtime;
  const writers = runtime.all(agentWriterSlot);
  const ownerOf = (folder: string): AgentWriter | undefined =>
    writers.find((writer) => {
      const { project, user } = writer.folders(environment);
      return basename(folder) === basename(project) || folder === user;
    });
  let folder = given.path === undefined ? undefined : resolvePath(given.path, environment.cwd, environment.home);
  if (folder && /^agents?$/.test(basename(folder)) && ownerOf(dirname(folder))) folder = dirname(folder);

  const owner = folder === undefined ? undefined : ownerOf(folder);
  const named = given.format === undefined ? undefined : findWriter(given.format, runtime);
  if (named && owner && named !== owner) {
    throw new TroupeError(
      'usage',
      `${given.path} is a folder of ${owner.format}, and --format says ${named.format}. Leave one out.`,
    );
  }
  const countOf = ({ format }: AgentWriter): number =>
    entries.filter(({ agent: { source } }) => source.scope === 'project' && source.format === format).length +
    (format === USUAL_FORMAT ? 0.5 : 0);
  const [usual] = writers.toSorted((a, b) => countOf(b) - countOf(a));
  return { writer: named ?? owner ?? usual ?? findWriter(USUAL_FORMAT, runtime), folder };
}

export function toolChoices(writer: AgentWriter, runtime: Runtime): readonly string[] {
  return writer.choices ?? aliasesOf(writer, runtime).map(({ name }) => name);
}

/** The choices that can do nothing but read files. */
export function readingTools(writer: AgentWriter, runtime: Runtime): string[] {
  const installed = runtime.all(slots.tool);
  return toolChoices(writer, runtime).filter((choice) => {
    const behind = aliasesOf(writer, runtime).find(({ name }) => name === choice)?.tools ?? [];
    const can = installed.filter(({ name }) => behind.includes(name)).flatMap(capabilitiesOf);
    return can.length > 0 && can.every((each) => each === 'read');
  });
}

/** The target's own names for a list that may use any format's. */
export function readToolList(list: string, writer: AgentWriter, runtime: Runtime): string[] {
  const own = aliasesOf(writer, runtime);
  const everyAlias = [...own, ...runtime.all(slots.loader).flatMap((loader) => loader.vocabulary?.aliases ?? [])];
  const names = list
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((written) => {
      const alias = everyAlias.find(({ name }) => name.toLowerCase() === written.toLowerCase());
      const found =
        own.find((each) => each === alias) ?? own.find(({ tools }) => tools[0] === (alias?.tools[0] ?? written));
      if (found) return found.name;
      const choices = [...toolChoices(writer, runtime), ...(writer.always ?? []).filter((name) => name !== 'mcp')];
      throw new TroupeError(
        'usage',
        `${writer.format} has no tool "${written}".${didYouMean(written, choices)} Its tools: ${choices.join(', ')}.`,
      );
    });
  const shell = own.find(({ name, tools }) => writer.always?.includes(name) && tools.includes('shell'));
  if (!shell || names.includes(shell.name)) return [...new Set(names)];
  throw new TroupeError(
    'usage',
    `Every ${writer.format} agent has ${shell.name}. Add it to --tools, or choose another --format.`,
  );
}
