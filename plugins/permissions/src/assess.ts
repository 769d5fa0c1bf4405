import type { CheckedCall, Run } from '@troupejs/core';
import { effectiveMode, isConfined, type PermissionLayer } from '@troupejs/kit/contracts';
import { pathIn } from '@troupejs/kit/tools';
import { actionsOf, type Action } from './actions.ts';
import { judge, type Judgement } from './judge.ts';
import type { Scene } from './subjects.ts';

export interface Assessment {
  readonly action: Action;
  readonly judgement: Judgement;
}

/** Judges each part of a call, with these as the user's rules. */
export async function assess(call: CheckedCall, run: Run, userRules: PermissionLayer): Promise<Assessment[]> {
  const scene = { call, run };
  const layers = [userRules, ...(await agentLayers(scene))];
  const setting = effectiveMode(run);
  const parts = await actionsOf(call, run);
  const actions = isShell(call) && setting.mode !== 'full-access' ? await markReading(parts, layers, scene) : parts;
  return Promise.all(
    actions.map(async (action) => ({ action, judgement: await judge(action, layers, setting, scene) })),
  );
}

export async function onlyReads(call: CheckedCall, run: Run): Promise<boolean> {
  if (!isShell(call)) return false;
  const actions = await markReading(await actionsOf(call, run), [], { call, run });
  return actions.every((action) => action.onlyReads || action.effect?.type === 'read');
}

/** Another tool may mean anything by a command. */
function isShell({ tool }: CheckedCall): boolean {
  return !tool.mcp && tool.name === 'shell';
}

/** A sandbox binds only the shell. A probe does not look for one, so that its answer is the same on every machine. */
async function agentLayers({ call, run }: Scene): Promise<readonly PermissionLayer[]> {
  const { permissions = [] } = run.agent;
  if (call.probe || !isShell(call) || !(await isConfined(run))) return permissions;
  return permissions.map((layer) => layer.filter(({ unlessConfined }) => !unlessConfined));
}

async function markReading(actions: Action[], layers: readonly PermissionLayer[], scene: Scene): Promise<Action[]> {
  const { effect, line } = actions.find((action) => action.line) ?? {};
  if (!line || effect?.type !== 'execute') return actions;
  // The answer depends on the files of the moment, so it is not for a made-up effect by which definitions are compared.
  if ((scene.call.input as { command?: unknown } | undefined)?.command !== effect.command) return actions;
  const { readingCommands } = await import('./reading/index.ts');
  const reading = await readingCommands(line, pathIn(scene.run, effect.cwd ?? '.'), layers, scene);
  return actions.map((action) => ({ ...action, onlyReads: reading.some((each) => each === action.command) }));
}
