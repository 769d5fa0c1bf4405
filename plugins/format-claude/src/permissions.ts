import type { ToolRule } from '@troupejs/core';
import type { PermissionRule, SetUp } from '@troupejs/kit/contracts';
import { askInsteadOf, revoke, slugOf, types, type Field, type ToolNames } from '@troupejs/kit/formats';
import { agentsIn, isMcp, parseEntry, permissionRules, type Entry } from './entries.ts';
import type { Setup } from './setup.ts';

/** The rules of all the settings files, which add up. `disabled` are the slugs of the agents that they deny. */
export function readPermissions(
  { reader, settings }: Setup,
  names: ToolNames,
): Pick<SetUp, 'permissions' | 'withheld'> & { readonly disabled: ReadonlySet<string> } {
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
    return entries.length > 0 && reader.trusts(list, summary) ? entries : [];
  };
  for (const file of settings) file.get('permissions').strict(types.map);
  const all = (decision: PermissionRule['decision']): Entry[] => settings.flatMap((file) => entriesOf(file, decision));
  const rulesOf = (entries: readonly Entry[], decision: PermissionRule['decision']): PermissionRule[] =>
    entries.flatMap((entry) => permissionRules(entry, decision, reader.environment));

  const denied = all('deny');
  // A file that may not be read may not be written either.
  const unwritable = denied.flatMap((entry) =>
    entry.name === 'Read' && entry.specifier ? { ...entry, name: 'Edit' } : [],
  );
  // The last match of a layer decides, so this order makes deny beat ask beat allow.
  const layer = [
    ...rulesOf(all('allow'), 'allow'),
    ...rulesOf(all('ask'), 'ask'),
    ...rulesOf([...denied, ...unwritable], 'deny'),
  ];
  return {
    permissions: [layer, ...settings.filter(({ failure }) => failure !== undefined).map(askInsteadOf)],
    withheld: denied.flatMap(withheldBy),
    disabled: new Set(denied.flatMap(agentsIn).map(slugOf)),
  };
}

/** A tool that is denied whole is not offered. */
export function withheldBy({ tools = [], specifier, field }: Entry): ToolRule[] {
  return specifier === undefined ? revoke(tools, field.origin) : [];
}
