import type { AgentDefinition, Settings } from '@troupejs/core';
import type { SetUp } from '../contracts/index.ts';

type Choices = Pick<AgentDefinition, 'model' | 'effort' | 'permissionMode' | 'origins'>;

/**
 * What a set-up's defaults add to a top-level agent: each choice that the agent leaves open. `undefined` when there is
 * none. Troupe's own configuration beats them, except that a stricter mode holds.
 */
export function withDefaults(own: Choices, defaults: SetUp['defaults'], settings: Settings): Choices | undefined {
  const isOpen = {
    model: (own.model ?? 'inherit') === 'inherit' && settings.model === undefined,
    effort: own.effort === undefined,
    permissionMode: own.permissionMode === undefined,
  };
  const keys = (['model', 'effort', 'permissionMode'] as const).filter((key) => isOpen[key] && defaults?.[key]);
  if (!defaults || keys.length === 0) return undefined;
  const mode = defaults.permissionMode;
  const mayLoosen = mode?.mayLoosen === true && settings.permissions?.mode === undefined;
  const values = { ...defaults, permissionMode: mode && { ...mode, mayLoosen, isDefault: true } };
  return {
    ...Object.fromEntries(keys.map((key) => [key, values[key]])),
    origins: { ...own.origins, ...Object.fromEntries(keys.map((key) => [key, defaults.origins?.[key] ?? {}])) },
  };
}
