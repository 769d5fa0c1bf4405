import type { AgentDefinition } from '@troupejs/core';
import { asItRuns } from '@troupejs/kit/powers';
import { oneLine } from '@troupejs/kit/text';
import type { Conversion } from './conversion.ts';

export interface FieldReport {
  readonly field: string;
  readonly outcome: 'kept' | 'approximated' | 'lost';
  readonly detail?: string;
}

// prettier-ignore
const PLAIN_FIELDS = [
  'name', 'description', 'prompt', 'promptMode', 'model', 'effort', 'sampling', 'modelOptions', 'maxTurns', 'skills',
  'color', 'icon', 'hidden', 'initialPrompt', 'isolation', 'permissionMode', 'automation', 'timeoutSeconds',
] as const;

/** What became of each field, judged by the definition that was loaded back. */
export function reportFields(found: AgentDefinition, { agent: written, changes }: Conversion): FieldReport[] {
  const [source, target] = [asItRuns(found), asItRuns(written)];
  const modeOf = (agent: AgentDefinition): string => (agent.delegation?.callable === false ? 'primary' : agent.mode);
  const rulesOf = ({ permissions = [] }: AgentDefinition): string[] => [
    ...new Set(permissions.flat().map(({ text }) => text)),
  ];
  const lostDefaults = rulesOf({
    ...source,
    permissions: source.permissions?.map((layer) => layer.filter(({ origin }) => !origin?.path)),
  });
  return [
    ...PLAIN_FIELDS.flatMap((field) => compare(field, source[field], target[field])),
    ...compare('mode', modeOf(source), modeOf(target)),
    changes.length === 0
      ? { field: 'tools', outcome: 'kept' }
      : { field: 'tools', outcome: 'approximated', detail: changes.map(({ text }) => text).join('; ') },
    ...(lostDefaults.length > 0
      ? [
          {
            field: `the defaults of ${source.source.format}`,
            outcome: 'lost',
            detail: lostDefaults.join(', '),
          } as const,
        ]
      : []),
    ...(source.mcpServers ?? []).map(({ name }): FieldReport => ({
      field: 'mcpServers',
      outcome: 'lost',
      detail: name,
    })),
    ...(source.ignored ?? []).map(({ key }): FieldReport => ({
      field: key,
      outcome: 'lost',
      detail: 'it had no effect',
    })),
  ];
}

function compare(field: string, before: unknown, after: unknown): FieldReport[] {
  const [old, now] = [spell(before), spell(after)];
  if (old === undefined) return [];
  if (old === now) return [{ field, outcome: 'kept' }];
  const detail = oneLine(old, 60);
  return [
    now === undefined
      ? { field, outcome: 'lost', detail }
      : { field, outcome: 'approximated', detail: `${detail} → ${oneLine(now, 60)}` },
  ];
}

/** `undefined` for whatever says nothing. */
function spell(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);
  return [undefined, '', '[]', '{}', 'false', 'inherit', 'append'].includes(text) ? undefined : text;
}
