import { join, relative, sep } from 'node:path';
import { matchesWildcard, runtimeSlot, type Run } from '@troupejs/core';
import { PROTECTED_NAMES, protectedPathsSlot } from '@troupejs/kit/contracts';
import { isInside, realPathOf, troupeFolder } from '@troupejs/kit/files';

/** Notes that agents keep for themselves, inside folders that are otherwise protected. */
const NOTES = /\/(\.claude\/agent-memory(-local)?|\.opencode\/plans)\/.+\.md$/;

/** Whether writing here would change what agents may do, or what runs by itself. */
export async function isProtected(paths: readonly string[], run: Run): Promise<boolean> {
  const { environment } = run.services;
  const lower = paths.map((path) => path.toLowerCase());
  if (lower.every((path) => NOTES.test(path))) return false;
  const belowWorkspace = paths.map((path) =>
    (isInside(run.cwd, path) ? sep + relative(run.cwd, path) : path).toLowerCase(),
  );
  if (belowWorkspace.some((path) => PROTECTED_NAMES.some((name) => matchesWildcard(`*/${name}/*`, `${path}/`))))
    return true;

  // Any of them may be a link to a place with an innocent name.
  const { entries } = await run.services.get(runtimeSlot).agents.latest();
  const known = [
    ...PROTECTED_NAMES.map((name) => join(environment.projectRoot, name)),
    ...entries.flatMap(({ agent }) => agent.source.path ?? []),
    ...run.services.all(protectedPathsSlot).flat(),
    troupeFolder('config', environment),
  ];
  const real = await Promise.all(known.map((path) => realPathOf(path).catch(() => path)));
  return real.some((place) => lower.some((path) => isInside(place.toLowerCase(), path)));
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
