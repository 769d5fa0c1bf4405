import { basename, join } from 'node:path';
import { isDefinition, ServerNames, ToolNames } from '@troupejs/kit/formats';
import type { FormatAgents, LoadedAgent, Place } from '@troupejs/kit/formats';
import { BUILTIN_IDS, BUILTINS } from './builtins.ts';
import { readFolder, readProfile, type Context } from './profile.ts';
import { readShared } from './settings.ts';
import { userPath, type Setup } from './setup.ts';
import { TOOLS } from './vocabulary.ts';

const NAME = /^[a-z0-9_-]{1,64}$/;

/** Home beats mods, which beat the repository: the reverse of the other formats. */
export async function loadAgents(setup: Setup): Promise<FormatAgents> {
  const { reader, options } = setup;
  const { services, environment } = reader;
  const { projectRoot, home } = environment;
  const context: Context = {
    reader,
    shared: readShared(setup),
    toolNames: new ToolNames(TOOLS, services),
    serverNames: new ServerNames(services),
  };
  const contained = (root: string, path: string, scope: Place['scope']): Promise<LoadedAgent[]> =>
    readProfiles({ path: join(root, path), scope, within: root }, context);

  const mods = await Promise.all(
    (options.mods ?? []).map((mod) => contained(userPath(reader, 'mods', mod), 'agents', 'plugin')),
  );
  const written = [
    ...(await readProfiles({ path: userPath(reader, 'agents'), scope: 'user' }, context)),
    ...refuseNamesakes(mods.flat(), context),
    ...(projectRoot === home ? [] : await contained(projectRoot, '.fx/agents', 'project')),
  ];
  const builtins = Object.entries(BUILTINS).map(([name, description]) =>
    readProfile(name, reader.builtin({ description }).fields, '', context),
  );
  const main = written.find(({ name }) => name === 'main');
  return {
    agents: [...written, ...(await Promise.all(builtins))],
    setUp: { permissions: context.shared.layers, builtins: BUILTIN_IDS },
    settings: [setup.settings.at(-1), setup.workspace].filter((file) => file !== undefined),
    preferred: main && mayBeDefault(main, context) ? { name: main.id, rank: 30 } : undefined,
  };
}

async function readProfiles(parent: Place, context: Context): Promise<LoadedAgent[]> {
  const profiles: LoadedAgent[] = [];
  for (const folder of context.reader.subfolders(parent)) {
    const name = basename(folder.path);
    const profile = NAME.test(name) ? await readFolder(folder, context) : undefined;
    if (profile) profiles.push(profile);
    else if (context.reader.exists(join(folder.path, 'profile.json'))) {
      context.reader
        .field(folder)
        .fail(
          'invalid-name',
          `'${name}' is not a profile name: use at most 64 of a-z, 0-9, "_" and "-". Rename the folder.`,
        );
    }
  }
  return profiles;
}

function refuseNamesakes(profiles: readonly LoadedAgent[], { reader }: Context): LoadedAgent[] {
  return profiles.map(({ id, name, source }, index) => {
    const other = profiles.find((each, at) => each.id === id && at !== index);
    if (!other) return profiles[index] as LoadedAgent;
    const rejected = `profile '${name}' is in two mods, also at ${other.source.path}. Disable one.`;
    reader.field({ path: source.path ?? '', scope: 'plugin' }).fail('duplicate-name', rejected);
    return { id, name, source, rejected };
  });
}

/** A repository's `main` would apply with no flag at all. */
function mayBeDefault(main: LoadedAgent, { reader }: Context): boolean {
  const { path = '', scope } = main.source;
  const content = isDefinition(main) ? [main.prompt, main.promptMode, main.tools, main.mcp, main.model] : undefined;
  return reader.trusts({ path, scope }, 'use the fx profile "main" when no agent is named', content);
}
