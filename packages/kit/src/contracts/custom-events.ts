import type { Run, RunEvent } from '@troupejs/core';
import type { Todo } from './standard-tools.ts';

/** The `data` of each `custom` event, by its name. Plugins add theirs by augmenting this interface. */
export interface CustomEvents {
  /** The whole to-do list of the run's conversation, each time that it is written. */
  todos: { readonly todos: readonly Todo[] };
  /** A plan in Markdown, for the user to read. */
  plan: { readonly plan: string };
}

export function emitCustom<Name extends keyof CustomEvents>(run: Run, name: Name, data: CustomEvents[Name]): void {
  run.emit({ type: 'custom', name, data });
}

/** The event's data, if it is the custom event of that name. */
export function customData<Name extends keyof CustomEvents>(
  event: RunEvent,
  name: Name,
): CustomEvents[Name] | undefined {
  return event.type === 'custom' && event.name === name ? (event.data as CustomEvents[Name]) : undefined;
}
