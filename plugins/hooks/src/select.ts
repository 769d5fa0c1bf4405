import { TroupeError, type CheckedCall, type Run } from '@troupejs/core';
import { hookDialectSlot, ruleMatcherSlot } from '@troupejs/kit/contracts';
import type { Hook, HookDialect, HookMoment, Occasion, SpokenCall } from '@troupejs/kit/contracts';
import { speak } from './speak.ts';

/** A hook, with the occasion as its own format sees it. */
export interface Due {
  readonly hook: Hook;
  readonly dialect: HookDialect;
  readonly occasion: Occasion;
}

/** In an agent's own file, these mean that agent's own start and end, at any depth. */
const OWN_AS_CHILD: Partial<Record<HookMoment, readonly HookMoment[]>> = {
  'child-start': ['session-start', 'prompt'],
  'child-stop': ['stop'],
};

/** Those of the set-ups that bind the agent, and then its own, trusted or not. */
export function hooksAt(moment: HookMoment, { agent }: Run): Hook[] {
  const shared = (agent.boundBy ?? []).flatMap(({ hooks = [] }) => hooks).filter((hook) => hook.moment === moment);
  const own = (agent.hooks ?? []).filter((hook) => [moment, ...(OWN_AS_CHILD[moment] ?? [])].includes(hook.moment));
  return [...shared, ...own];
}

export function dueOn(occasion: Occasion, run: Run): Due[] {
  const due = hooksAt(occasion.moment, run).map((hook) => ({ hook, dialect: dialectOf(hook, run), occasion }));
  const fitting = due.filter(({ hook, dialect }) => hook.trusted && dialect.isAbout(hook, occasion, run));
  return fitting.filter(({ hook }, index) => fitting.findIndex((other) => isSame(other.hook, hook)) === index);
}

/** One hook's occasions for a call: one for each part of it that the hook is about. */
export async function dueFor(
  hook: Hook,
  call: CheckedCall,
  run: Run,
  occasionOf: (call: SpokenCall) => Occasion,
): Promise<Due[]> {
  const dialect = dialectOf(hook, run);
  const occasions = (await speak(call, dialect, run)).map(occasionOf);
  const due = occasions.filter((each) => dialect.isAbout(hook, each, run));
  if (due.length === 0) return [];
  // With nothing to read its condition, a guard sees too much and not too little.
  const fits =
    !hook.condition || ((await run.services.find(ruleMatcherSlot)?.refuses(hook.condition, call, run)) ?? true);
  return fits ? due.map((occasion) => ({ hook, dialect, occasion })) : [];
}

/** A repository may list one script for several tools, each with its own way to name the project's folder. */
export function isSame(first: Hook, second: Hook): boolean {
  return identityOf(first) === identityOf(second);
}

function identityOf({ action, inBackground = false }: Hook): string {
  if (action.type !== 'command') return JSON.stringify(action);
  const command = action.command.replace(/"?\$\{?[A-Z]+_PROJECT_DIR\}?"?\/|(?<=^|\s)\.\/|"/g, '');
  return JSON.stringify([command, action.cwd, action.env, inBackground]);
}

function dialectOf({ format }: Hook, run: Run): HookDialect {
  const dialect = run.services.all(hookDialectSlot).find((each) => each.format === format);
  if (dialect) return dialect;
  throw new TroupeError('no-hook-dialect', `No plugin can run the hooks of ${format}. Add that format's plugin.`);
}
