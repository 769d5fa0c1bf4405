import { defineSlot, type Run } from '@troupejs/core';
import { PERMISSION_MODES, type ModeSetting, type PermissionMode } from './permissions.ts';

/**
 * Provided to a conversation by an interface in which the user can change the mode during a run. It is asked at every
 * call of the tree, and its answer stands in for the mode that the run was started with.
 */
export const chosenModeSlot = defineSlot<() => PermissionMode | undefined>('chosenMode');

/** The permission mode that a run is under: the inherited one, as far as its agent's file may change it. */
export function effectiveMode(
  run: Pick<Run, 'agent' | 'parent' | 'services'> & { readonly root: Pick<Run, 'request'> },
): ModeSetting {
  const flag = run.services.find(chosenModeSlot)?.() ?? run.root.request.permissions?.mode;
  const configured = run.services.environment.settings.permissions?.mode;
  const inherited = run.parent ? effectiveMode(run.parent) : { mode: flag ?? configured ?? 'ask' };
  const own = run.agent.permissionMode;
  if (!own || (own.isDefault && flag !== undefined) || inherited.mode === 'read-only') return inherited;
  if (looseness(own) <= looseness(inherited)) return { ...own, neverAsk: own.neverAsk ?? inherited.neverAsk };
  const loosened = own.mayLoosen && (flag === undefined || looseness(own) <= looseness({ mode: flag }));
  return loosened ? own : inherited;
}

/** Orders modes: the higher, the more goes ahead without asking. */
export function looseness({ mode, editsOnly }: ModeSetting): number {
  return PERMISSION_MODES.indexOf(mode) - (editsOnly ? 0.5 : 0);
}
