import type { AgentDefinition } from '@troupejs/core';
import { types, type Field, type FormatReader, type ValueType } from '@troupejs/kit/formats';
import { closest } from '@troupejs/kit/text';

const EVENTS = ['PreToolUse', 'PostToolUse', 'Stop', 'SubagentStop'] as const;
const DEFAULT_TIMEOUT_SECONDS = 600;
const LONGEST_TIMEOUT_SECONDS = 86_400;

export type HookEvent = (typeof EVENTS)[number];

export interface Hook {
  readonly event: HookEvent;
  readonly matcher: string;
  readonly command: string;
  readonly timeoutSeconds: number;
  readonly trusted: boolean;
  readonly from: 'agent' | 'settings';
}

const matcher: ValueType<string> = {
  expected: 'tool names or a regular expression',
  read(value) {
    const text = value === null ? '' : typeof value === 'string' ? value.trim() : undefined;
    try {
      return text === '*' ? '' : text && new RegExp(text) && text;
    } catch {
      return undefined;
    }
  },
};

export function hooksOf(agent: AgentDefinition): readonly Hook[] {
  return agent.source.format === 'claude' ? ((agent.native?.hooks as readonly Hook[] | undefined) ?? []) : [];
}

/** A fault in a `PreToolUse` hook is a failure, since that hook may be the only guard. Any other is a warning. */
export function readHooks(field: Field, reader: FormatReader, from: Hook['from']): Hook[] {
  if (field.isBlank || (Array.isArray(field.value) && field.value.length === 0) || !field.strict(types.map)) return [];
  return field.entries().flatMap((groups) => {
    const event = types.oneOf(...EVENTS).read(groups.key);
    if (event) return groups.isBlank ? [] : readEvent(event, groups, reader, from);
    if (closest(groups.key, ['PreToolUse']))
      groups.fail('unknown-key', `"${groups.key}" is not an event. Did you mean "PreToolUse"?`);
    else groups.drop('unsupported-hook', `"${groups.key}" hooks do not run. Troupe has ${EVENTS.join(', ')}.`);
    return [];
  });
}

function readEvent(event: HookEvent, groups: Field, reader: FormatReader, from: Hook['from']): Hook[] {
  const read = <T>(field: Field, type: ValueType<T>): T | undefined => {
    if (event === 'PreToolUse') return field.required(type);
    if (!field.exists)
      groups.warn('missing-field', `"${field.trail.join('.')}" is missing, so that hook does not run. Add it.`);
    return field.lenient(type);
  };
  const items = (list: Field): Field[] => (read(list, types.list) ? list.entries() : []);
  return items(groups).flatMap((group) => {
    const pattern = group.get('matcher').exists ? read(group.get('matcher'), matcher) : '';
    return items(group.get('hooks')).flatMap((hook): Hook[] => {
      const isCommand = !hook.get('type').exists || read(hook.get('type'), types.oneOf('command'));
      const command = isCommand && read(hook.get('command'), types.text);
      if (!command || pattern === undefined) return [];
      const timeout = hook.get('timeout').lenient(types.count) ?? DEFAULT_TIMEOUT_SECONDS;
      const trusted = reader.trusts(hook.place, `run on ${describeTrigger({ event, matcher: pattern })}: ${command}`);
      return [
        { event, matcher: pattern, command, timeoutSeconds: Math.min(timeout, LONGEST_TIMEOUT_SECONDS), trusted, from },
      ];
    });
  });
}

export function describeTrigger({ event, matcher: tools }: Pick<Hook, 'event' | 'matcher'>): string {
  return tools ? `${event}(${tools})` : event;
}
