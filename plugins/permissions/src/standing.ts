import type { CheckedCall, Run } from '@troupejs/core';
import { effectiveMode, type PermissionLayer, type PermissionMode } from '@troupejs/kit/contracts';
import { userLayer } from './rule-book.ts';

const judgedUnder = new WeakMap<CheckedCall, { readonly rules: PermissionLayer; readonly mode: PermissionMode }>();

/** Notes the user's rules and mode as they are while a call is judged. */
export function noteStanding(call: CheckedCall, run: Run): void {
  judgedUnder.set(call, { rules: userLayer(run), mode: effectiveMode(run).mode });
}

/** A review, a hook or a question takes long enough for the user to change their mind. */
export function hasStandingChanged(call: CheckedCall, run: Run): boolean {
  const then = judgedUnder.get(call);
  return then !== undefined && (then.rules !== userLayer(run) || then.mode !== effectiveMode(run).mode);
}
