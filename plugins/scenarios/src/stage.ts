import { API_VERSION, slots, TroupeError } from '@troupejs/core';
import type { Effect, Gate, Plugin, Runtime } from '@troupejs/core';
import { environmentWithoutSecrets, isTrusted, runtimeFactorySlot } from '@troupejs/kit/contracts';
import { isInside, withScratch } from '@troupejs/kit/files';
import { copyProject, type Project } from './copy.ts';
import type { Scenario } from './scenario.ts';

export const NEEDS_TRUST =
  'This scenario runs commands or reaches outside its copy of the project. To let it, add --trust.';

export interface Setting {
  readonly runtime: Runtime;
  readonly project: Project;
  /** With the user's models, keys and home folder. Otherwise with none, to give the same result on every machine. */
  readonly isLive: boolean;
}

/** Gives `work` a runtime in a new copy of the project, which holds the scenario's files. */
export async function onStage<T>(
  scenario: Scenario,
  { runtime, project, isLive }: Setting,
  work: (stage: Runtime) => Promise<T>,
): Promise<T> {
  // Asked only when it matters, since a refusal is reported as something that was skipped.
  const isFree = (): boolean => isTrusted(runtime, { path: scenario.path, summary: 'let this scenario run commands' });
  if (scenario.expect?.command !== undefined && !isFree()) throw new TroupeError('needs-trust', NEEDS_TRUST);
  return withScratch(async ({ project: copy, home }) => {
    await copyProject(project, copy, scenario.files);
    const bare = {
      ...environmentWithoutSecrets(runtime),
      HOME: home,
      XDG_CONFIG_HOME: undefined,
      XDG_STATE_HOME: undefined,
    };
    const stage = await runtime.get(runtimeFactorySlot)({
      projectRoot: copy,
      env: isLive ? runtime.environment.env : bare,
      plugins: [confinedTo(copy, isFree)],
      // The copy is thrown away, and records of it would push the user's own out of the store.
      without: ['undo'],
      trust: 'same',
    });
    return work(stage).finally(() => stage.close());
  });
}

/** A scenario chooses its own permission mode and is a file of the repository, so by itself it may touch only its copy. */
function confinedTo(copy: string, isFree: () => boolean): Plugin {
  const staysInside = (effect: Effect): boolean =>
    effect.type === 'delegate' ||
    ((effect.type === 'read' || effect.type === 'write') && isInside(copy, effect.realPath ?? effect.path));
  const gate: Gate = {
    name: 'scenario',
    check: ({ effects }) =>
      effects.every(staysInside) || isFree() ? undefined : { decision: 'ask', reason: NEEDS_TRUST },
  };
  return { name: 'scenario', apiVersion: API_VERSION, setup: (host) => host.add(slots.gate, () => gate) };
}
