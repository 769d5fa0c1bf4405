import { join, relative, sep } from 'node:path';
import { matchesWildcard, runtimeSlot, type Catalog, type Run, type Services } from '@troupejs/core';
import { PROTECTED_NAMES, protectedPathsSlot } from '@troupejs/kit/contracts';
import { isInside, realPathOf, troupeFolder } from '@troupejs/kit/files';

/** Notes that agents keep for themselves, inside folders that are otherwise protected. */
const NOTES = /\/(\.claude\/agent-memory(-local)?|\.opencode\/plans)\/.+\.md$/;

/** Whether writing here would change what agents may do, or what runs by itself. */
export async function isProtected(paths: readonly string[], run: Run): Promise<boolean> {
  const lower = paths.map((path) => path.toLowerCase());
  if (lower.every((path) => NOTES.test(path))) return false;
  const belowWorkspace = paths.map((path) =>
    (isInside(run.cwd, path) ? sep + relative(run.cwd, path) : path).toLowerCase(),
  );
  if (belowWorkspace.some((path) => PROTECTED_NAMES.some((name) => matchesWildcard(`*/${name}/*`, `${path}/`))))
    return true;

  const places = await realPlaces(await run.services.get(runtimeSlot).agents.latest(), run.services);
  return places.some((place) => lower.some((path) => isInside(place, path)));
}

const placesByCatalog = new WeakMap<Catalog, Promise<string[]>>();

/** Any protected file may be a link to a place with an innocent name. They are followed once for each reading of the agents. */
function realPlaces(catalog: Catalog, services: Services): Promise<string[]> {
  const follow = async (path: string): Promise<string> => (await realPathOf(path).catch(() => path)).toLowerCase();
  const { environment } = services;
  const places =
    placesByCatalog.get(catalog) ??
    Promise.all(
      [
        ...PROTECTED_NAMES.map((name) => join(environment.projectRoot, name)),
        ...catalog.entries.flatMap(({ agent }) => agent.source.path ?? []),
        ...services.all(protectedPathsSlot).flat(),
        troupeFolder('config', environment),
      ].map(follow),
    );
  placesByCatalog.set(catalog, places);
  return places;
}

const stateFolders = new WeakMap<object, Promise<string>>();

/** Keys, trust and other conversations are `closed` to tools. Saved command output is there to be read. */
export async function placeInState(realPath: string, run: Run): Promise<'closed' | 'output' | undefined> {
  const { environment } = run.services;
  if (!stateFolders.has(environment)) stateFolders.set(environment, realPathOf(troupeFolder('state', environment)));
  const state = await stateFolders.get(environment);
  if (state === undefined || !isInside(state.toLowerCase(), realPath.toLowerCase())) return undefined;
  if (isInside(join(state, 'worktrees'), realPath)) return undefined;
  return isInside(join(state, 'output'), realPath) ? 'output' : 'closed';
}
