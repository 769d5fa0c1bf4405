import type { ModeSetting } from '@troupejs/kit/contracts';
import { types, type Field, type FormatReader } from '@troupejs/kit/formats';

const MODES = {
  default: { mode: 'ask' },
  manual: { mode: 'ask' },
  dontAsk: { mode: 'ask', neverAsk: true },
  plan: { mode: 'read-only' },
  acceptEdits: { mode: 'auto', editsOnly: true },
  auto: { mode: 'auto' },
  bypassPermissions: { mode: 'full-access' },
} satisfies Record<string, ModeSetting>;

const modeName = types.keyOf(MODES);

/** `whom` completes "run … in the permission mode". */
export function readMode(field: Field, whom: string, reader: FormatReader): ModeSetting | undefined {
  if (types.oneOf('ask').read(field.value)) {
    field.warn('foreign-syntax', '"ask" is read as "default", which asks. Claude Code itself wants that word.');
    return MODES.default;
  }
  const name = field.strict(modeName);
  const setting: ModeSetting | undefined = name && MODES[name];
  if (setting?.mode !== 'auto' && setting?.mode !== 'full-access') return setting;
  if (setting.mode === 'full-access' && field.place.scope === 'project') {
    field.drop(
      'ignored-in-project',
      `A project cannot set "${name}", so the mode is inherited. Pass --permission-mode full-access if you mean it.`,
    );
    return undefined;
  }
  return { ...setting, mayLoosen: reader.trusts(field, `run ${whom} in the permission mode ${name}`) };
}
