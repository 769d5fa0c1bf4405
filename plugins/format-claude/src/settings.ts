import type { PermissionLayer, PermissionRule } from '@troupejs/kit/contracts';
import { askInsteadOf, slugOf, types, type Field, type ToolNames } from '@troupejs/kit/formats';
import { agentsIn, isMcp, parseEntry, permissionRules, type Entry } from './entries.ts';
import { readHooks, type Hook } from './hooks/read.ts';
import type { Setup } from './setup.ts';

/** What the settings files say about every agent of this format. */
export interface SharedRules {
  readonly layers: readonly PermissionLayer[];
  readonly hooks: readonly Hook[];
  /** The slugs of the agents that a rule denies. */
  readonly disabled: ReadonlySet<string>;
  readonly defaultAgent?: string;
}

export function readSharedRules({ reader, settings }: Setup, names: ToolNames): SharedRules {
  const entriesOf = (file: Field, decision: PermissionRule['decision']): Entry[] => {
    const list = file.get('permissions').get(decision);
    const items = Array.isArray(list.value) ? list.entries() : [list];
    const entries = items.flatMap((item) => {
      // An item is one rule, whatever commas and brackets its command holds.
      const text = decision === 'allow' ? item.lenient(types.text) : item.strict(types.text);
      return text === undefined ? [] : parseEntry(text, item, names);
    });
    if (decision !== 'allow') {
      for (const entry of entries) if (!entry.tools && !isMcp(entry)) names.warnOfUnknown(entry.field, entry.name);
      return entries;
    }
    const summary = `let Claude-style agents do this without asking: ${entries.map(({ text }) => text).join(', ')}`;
    return entries.length > 0 && reader.trusts(file.place, summary) ? entries : [];
  };
  for (const file of settings) file.get('permissions').strict(types.map);
  // The last match of a layer decides, so this order makes deny beat ask beat allow.
  const lists = (['allow', 'ask', 'deny'] as const).map((decision) => ({
    decision,
    entries: settings.flatMap((file) => entriesOf(file, decision)),
  }));
  const layer = lists.flatMap(({ decision, entries }) =>
    entries.flatMap((entry) => permissionRules(entry, decision, reader.environment)),
  );
  const hooksAreOff = settings.some(
    (file) => file.place.scope === 'user' && file.get('disableAllHooks').value === true,
  );
  const hooks = hooksAreOff ? [] : settings.flatMap((file) => readHooks(file.get('hooks'), reader, 'settings'));
  return {
    layers: [layer, ...settings.filter(({ failure }) => failure !== undefined).map(askInsteadOf)],
    hooks: hooks.filter(({ trusted }) => trusted),
    disabled: new Set(lists.at(-1)?.entries.flatMap(agentsIn).map(slugOf)),
    defaultAgent: settings.map((file) => file.get('agent').lenient(types.text)).findLast(Boolean),
  };
}
