import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import {
  askInsteadOf,
  identify,
  ignoreRules,
  ServerNames,
  slugOf,
  ToolNames,
  types,
  warnOfDeeperAgents,
  warnOfNamesakes,
} from '@troupejs/kit/formats';
import type { Field, FormatAgents, FormatReader, FoundAgent, Place } from '@troupejs/kit/formats';
import { KEYS, MARKER, readAgent, type Context } from './agent.ts';
import { readModes } from './builtins.ts';
import { itemsOf, placeOf, type ConfiguredHome, type Setup } from './setup.ts';
import { TOOLS } from './vocabulary.ts';

interface Candidate {
  readonly place: Place;
  readonly listedAt?: Field;
}

export async function loadAgents(setup: Setup): Promise<FormatAgents> {
  const { reader, homes } = setup;
  const context: Context = {
    toolNames: new ToolNames(TOOLS, reader.services),
    serverNames: new ServerNames(reader.services),
  };
  // A file that both reach counts as the user's, which needs no trust.
  const seen = new Set<string>();
  const isNew = ({ place }: Candidate): boolean => seen.size < seen.add(realOrSame(reader.locate(place.path))).size;
  const candidatesOf = (scope: Place['scope']): Candidate[] =>
    homes
      .filter((home) => home.scope === scope)
      .flatMap((home) => candidatesIn(home, reader))
      .filter(isNew);
  const [personal, shared] = [candidatesOf('user'), candidatesOf('project')];

  const project = warnOfNamesakes(await readFiles(shared, new Set(), reader, context));
  const user = warnOfNamesakes(await readFiles(personal, new Set(project.map(({ id }) => id)), reader, context));
  const settings = homes.map(({ config }) => config);
  const isUsedHere = project.length > 0 || settings.some(({ exists, place }) => exists && place.scope === 'project');
  return {
    agents: [...project, ...user, ...(await readModes(reader, context))],
    setUp: {
      permissions: homes.map((home) => ignoreLayer(home, reader.environment.projectRoot)),
      // The team's start-up files test for it, to leave out what would disturb an agent's commands.
      shellEnv: isUsedHere ? MARKER : undefined,
    },
    settings,
  };
}

function candidatesIn(home: ConfiguredHome, reader: FormatReader): Candidate[] {
  const listed = itemsOf(home.config.get('agents')).flatMap((listedAt) => {
    const path = listedAt.lenient(types.text);
    return path === undefined ? [] : { place: placeOf(path, home, reader), listedAt };
  });
  const folder = { path: join(home.folder, 'agents'), scope: home.scope };
  warnOfDeeperAgents(
    reader,
    folder,
    '.md',
    listed.map(({ place }) => place),
  );
  return [
    ...listed,
    ...reader
      .scan(folder, '.md')
      .filter(({ path }) => !/^readme\./i.test(basename(path)))
      .map((place) => ({ place })),
  ];
}

/** An agent whose id is `taken` by the project's stays usable, under a name that shows its scope. */
async function readFiles(
  candidates: readonly Candidate[],
  taken: ReadonlySet<string>,
  reader: FormatReader,
  context: Context,
): Promise<FoundAgent[]> {
  const found: FoundAgent[] = [];
  for (const { place, listedAt } of candidates) {
    const markdown = await reader.markdown(place, KEYS);
    if (!markdown) listedAt?.warn('missing-file', `${place.path} does not exist. Correct the path, or remove it.`);
    if (!markdown) continue;
    const { fields: file } = markdown;
    const written =
      file.failure === undefined ? file.get('name').required(types.label) : types.label.read(file.get('name').value);
    const name = written ?? basename(place.path).replace(/\.md$/i, '');
    const identity = identify(
      'firebender',
      taken.has(`firebender:${slugOf(name)}`) ? `${name} (personal)` : name,
      file,
    );
    found.push({ agent: await readAgent(identity, markdown, context), file });
  }
  return found;
}

/**
 * `ignore` binds the tools that bring files into the context, and not the terminal or MCP.
 * Each file has a layer of its own, so that a project's `!pattern` cannot lift the user's.
 */
function ignoreLayer({ config, base, scope }: ConfiguredHome, projectRoot: string): PermissionLayer {
  if (config.failure !== undefined) return askInsteadOf(config);
  return itemsOf(config.get('ignore')).flatMap((item) => {
    const text = item.lenient(types.text);
    return text === undefined ? [] : ignoreRules(text, scope === 'project' ? base : projectRoot, item.origin);
  });
}

function realOrSame(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
