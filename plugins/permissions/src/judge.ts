import type { Verdict } from '@troupejs/core';
import { isInWorkspace, type ModeSetting, type PermissionLayer, type PermissionRule } from '@troupejs/kit/contracts';
import { displayPath, inProject } from '@troupejs/kit/files';
import { isBlanket } from '@troupejs/kit/powers';
import type { Action } from './actions.ts';
import { isProtected, placeInState } from './protected.ts';
import { isRoutine } from './routine.ts';
import { decidingRule, kindOf } from './rules.ts';
import type { Scene } from './subjects.ts';

/** `review` is an `ask` that a model may settle. */
export type Judgement = Verdict | { readonly decision: 'review'; readonly reason: string };

const ALLOW: Verdict = { decision: 'allow' };
const DOING = {
  read: 'Reading',
  write: 'Writing',
  execute: 'Running a command',
  network: 'Using the network',
  mcp: 'Calling an MCP tool',
  delegate: 'Delegating',
};

/** Refusals first, then what always asks, then what was approved in advance, and last the mode. */
export async function judge(
  action: Action,
  layers: readonly PermissionLayer[],
  setting: ModeSetting,
  scene: Scene,
): Promise<Judgement> {
  const { run } = scene;
  const { effect, through } = action;
  const { mode } = setting;
  const kind = kindOf(effect);
  const rule = decidingRule(layers, action, scene);
  const file = effect?.type === 'read' || effect?.type === 'write' ? effect : undefined;
  const onDisk = file?.realPath ?? file?.path;
  // A file of the revision that supplies the set-up is as open as the project's own.
  const realPath = onDisk && inProject(onDisk, run.services.environment);
  const state = realPath === undefined ? undefined : await placeInState(realPath, run);
  const doing = describe(action, scene);

  if (rule?.decision === 'deny') return { decision: 'deny', reason: `${doing} is denied by ${cite(rule, scene)}.` };
  if (state === 'closed')
    return { decision: 'deny', reason: `${doing} is refused: Troupe keeps keys and sessions there.` };
  if (file?.type === 'write' && realPath !== onDisk)
    return {
      decision: 'deny',
      reason: `${doing} is refused: it is a file of the revision that the set-up comes from.`,
    };
  if (mode === 'read-only' && (kind === 'write' || (kind === 'execute' && !action.onlyReads))) {
    return { decision: 'deny', reason: `${doing} is refused in read-only mode.` };
  }
  if (state === 'output' && kind === 'read') return ALLOW;
  if (rule?.decision === 'ask' && !(through === 'mention' && mode === 'full-access')) {
    return { decision: 'ask', reason: `${doing} needs approval, by ${cite(rule, scene)}.`, everyTime: rule.everyTime };
  }
  if (mode === 'full-access' || action.onlyReads || kind === undefined || kind === 'delegate') return ALLOW;

  const isOutside = realPath !== undefined && !isInWorkspace(run, realPath);
  // The command that names a file is judged for itself. Only a routine one goes unseen, and must stay in the workspace.
  if (through === 'mention')
    return isOutside && mode === 'auto' && !setting.editsOnly
      ? { decision: 'review', reason: `${doing} needs approval.` }
      : ALLOW;
  if (file?.type === 'write' && !namesExactly(rule) && (await isProtected([file.path, realPath ?? file.path], run))) {
    return {
      decision: 'ask',
      reason: `${doing} needs approval: that file decides what agents or shells do.`,
      everyTime: true,
    };
  }
  if (scene.call.vetted?.decision === 'allow') return ALLOW;
  if (rule?.decision === 'allow' && !(isOutside && isBlanket(rule) && through === undefined)) return ALLOW;
  if (file && !isOutside && (kind === 'read' || (mode === 'auto' && through === undefined))) return ALLOW;

  const reason = `${doing} needs approval${isOutside ? ': it is outside the workspace' : ''}.`;
  if (mode !== 'auto' || setting.editsOnly) return { decision: 'ask', reason };
  return action.command && !action.indirect && isRoutine(action.command) ? ALLOW : { decision: 'review', reason };
}

/** A rule for one very file is as explicit as an answer to the prompt would be. */
function namesExactly(rule: PermissionRule | undefined): boolean {
  const { subject } = rule ?? {};
  return rule?.decision === 'allow' && subject?.type === 'gitignore' && /^[^*?[]*\.\w+$/.test(subject.pattern);
}

function describe({ effect, command }: Action, { call, run }: Scene): string {
  if (!effect) return `Using ${call.name}`;
  if (command) return `Running "${command.text.length > 200 ? `${command.text.slice(0, 200)}…` : command.text}"`;
  if (effect.type === 'unspecified') return `${DOING[effect.can]} in a way that cannot be told in advance`;
  if (effect.type === 'read' || effect.type === 'write') {
    const { path, realPath = path } = effect;
    const [given, real] = [path, realPath].map((each) =>
      displayPath(each, { ...run.services.environment, cwd: run.cwd }),
    );
    return `${DOING[effect.type]} ${given}${given === real ? '' : ` (really ${real})`}`;
  }
  if (effect.type === 'delegate') return `Delegating to ${effect.agent}`;
  return effect.type === 'mcp' ? `Calling ${effect.server}/${effect.tool}` : DOING[effect.type];
}

function cite({ text, origin }: PermissionRule, { run }: Scene): string {
  const place = origin?.path
    ? [displayPath(origin.path, run.services.environment), origin.line].filter(Boolean).join(':')
    : origin?.note;
  return `the rule ${text}${place ? ` (${place})` : ''}`;
}
