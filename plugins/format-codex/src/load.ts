import { basename } from 'node:path';
import { resolvePath } from '@troupejs/kit/files';
import { askInsteadOf, identify, placeIn, types, warnOfIgnoredFiles } from '@troupejs/kit/formats';
import type { FormatAgents, FormatReader, LoadedAgent } from '@troupejs/kit/formats';
import { readAgent, type Context, type Role } from './agent.ts';
import { applyLimits, readLimits } from './limits.ts';
import { readHomes, type Home } from './setup.ts';

export async function loadAgents(reader: FormatReader): Promise<FormatAgents> {
  const homes = await readHomes(reader);
  const configs = homes.map(({ config }) => config);
  const context: Context = {
    reader,
    defaults: configs.flatMap((config) => {
      const profile = config.get('profile').strict(types.text);
      const profiles = profile === undefined ? [] : configs.map((each) => each.get('profiles').get(profile));
      return [...profiles, config].map((layer) => readLimits(layer, config));
    }),
    standIns: configs.filter(({ failure }) => failure !== undefined).map(askInsteadOf),
  };
  const agents: LoadedAgent[] = [];
  for (const home of homes) agents.push(...readRoles(await rolesIn(home, reader), context));
  for (const home of homes) {
    const guards = [...reader.scan(placeIn(home, 'rules'), '.rules'), placeIn(home, 'hooks.json')];
    warnOfIgnoredFiles(
      reader,
      guards,
      'Troupe does not apply this file, and it may restrict commands. Write its limits as deny rules.',
    );
  }
  return { agents, setUp: setUpOf(context), settings: configs };
}

/** The depth is left out, since Codex counts only its own agents. */
function setUpOf({ defaults, standIns }: Context): FormatAgents['setUp'] {
  const { tools, layers } = applyLimits(defaults);
  return {
    isMerged: true,
    permissions: [...standIns, ...layers],
    withheld: tools.filter(({ name }) => name !== 'delegate'),
  };
}

/** Those that `config.toml` declares, and then the other files under `agents`. */
async function rolesIn(home: Home, reader: FormatReader): Promise<Role[]> {
  const roles: Role[] = [];
  for (const entry of home.config.get('agents').entries()) {
    if (types.map.read(entry.value)) roles.push(await readDeclared(entry.apart(), home, reader));
  }
  const declared = new Set(roles.map(({ file }) => file.place.path));
  for (const place of reader.scan(placeIn(home, 'agents'), '.toml', { recursive: true })) {
    const file = declared.has(place.path) ? undefined : await reader.toml(place);
    if (file) roles.push({ file, fallbackName: basename(place.path).replace(/\.toml$/i, '') });
  }
  return roles;
}

async function readDeclared(entry: Role['file'], home: Home, reader: FormatReader): Promise<Role> {
  const role = { entry, file: entry, fallbackName: entry.key };
  const written = entry.get('config_file').strict(types.text);
  if (written === undefined) return role;
  const path = resolvePath(written, home.path, reader.environment.home);
  const file = await reader.toml({ path, scope: home.scope });
  if (!file) entry.get('config_file').fail('missing-file', `${path} does not exist. Correct the path.`);
  return { ...role, file: file ?? entry };
}

/** Of two namesakes in one folder neither runs, since nothing says which was meant. */
function readRoles(roles: readonly Role[], context: Context): LoadedAgent[] {
  const named = roles.map((role) => {
    const name = role.file.get('name').strict(types.label) ?? role.fallbackName;
    return { role, identity: identify('codex', name, role.file) };
  });
  const first = new Map<string, Role['file']>();
  for (const {
    role: { file },
    identity: { id, name },
  } of named) {
    const other = first.get(id);
    first.set(id, other ?? file);
    if (!other) continue;
    file.fail('duplicate-name', `${other.place.path} is also named "${name}". Rename one.`);
    other.fail('duplicate-name', `${file.place.path} is also named "${name}". Rename one.`);
  }
  return named.map(({ role, identity }) => readAgent(identity, role, context));
}
