import type { AgentDefinition } from '@troupejs/core';
import { IGNORED_RESTRICTION, type Hook, type HookAction, type HookMoment } from '../contracts/index.ts';
import { types, type Field, type FormatReader, type ValueType } from '../formats/index.ts';
import { describeHook, isGuard } from '../powers/index.ts';
import { closest } from '../text/index.ts';

const LONGEST_TIMEOUT_SECONDS = 86_400;

/** How one format writes its hooks: a map of events to lists of entries, or of groups of entries with a matcher. */
export interface HookSyntax {
  readonly format: string;
  readonly events: Readonly<Record<string, HookMoment>>;
  /** Events that have no moment here, and that can refuse something in the format's own tool. */
  readonly lostGuards?: readonly string[];
  /** Its hooks after a call also follow one that fails. */
  readonly alsoAfterFailures?: boolean;
  /** Keys of the map that are no events. */
  readonly switches?: readonly string[];
  /** Where an entry has its command. Omitted: `command`. */
  readonly commandKeys?: readonly [string, ...string[]];
  /** For a format in which an entry has more of its command line under other keys. */
  commandLine?(command: string, entry: Field): string | undefined;
  /** The rest of what an entry says. */
  details(
    entry: Field,
    moment: HookMoment,
  ): Pick<Hook, 'timeoutSeconds' | 'condition' | 'failsClosed' | 'inBackground'> &
    Pick<Extract<HookAction, { type: 'command' }>, 'cwd' | 'env'>;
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

/** A fault in a hook that runs before calls is a failure, since it may be the only guard. Any other is a warning. */
export function readHooks(field: Field, reader: FormatReader, syntax: HookSyntax): Hook[] {
  if (field.isBlank || (Array.isArray(field.value) && field.value.length === 0) || !field.strict(types.map)) return [];
  const eventName = types.keyOf(syntax.events);
  return field.entries().flatMap((list) => {
    if (list.isBlank || syntax.switches?.includes(list.key)) return [];
    const event = Object.hasOwn(syntax.events, list.key) ? list.key : eventName.read(list.key);
    if (event !== undefined) return readEvent(event, list, reader, syntax);
    reportUnknownEvent(list, syntax);
    return [];
  });
}

function reportUnknownEvent(list: Field, { events, lostGuards = [] }: HookSyntax): void {
  const meant = closest(list.key, Object.keys(events));
  if (meant !== undefined && events[meant] === 'before-call') {
    return list.fail('unknown-key', `"${list.key}" is not an event. Did you mean "${meant}"?`);
  }
  const message = `"${list.key}" hooks do not run. Troupe has ${Object.keys(events).join(', ')}.`;
  list.drop(lostGuards.includes(list.key) ? IGNORED_RESTRICTION : 'unsupported-hook', message);
}

function readEvent(event: string, list: Field, reader: FormatReader, syntax: HookSyntax): Hook[] {
  const moment = syntax.events[event] as HookMoment;
  const read = <T>(field: Field, type: ValueType<T>): T | undefined => {
    if (moment === 'before-call') return field.required(type);
    if (!field.exists)
      list.warn('missing-field', `"${field.trail.join('.')}" is missing, so that hook does not run. Add it.`);
    return field.lenient(type);
  };
  const itemsOf = (field: Field): Field[] => (read(field, types.list) ? field.entries() : []);

  const readAction = (
    entry: Field,
    place: Pick<HookAction & { type: 'command' }, 'cwd' | 'env'>,
  ): HookAction | undefined => {
    const type = entry.get('type').exists ? read(entry.get('type'), types.text)?.toLowerCase() : 'command';
    if (type === 'command') {
      const written = read(entry.get(...(syntax.commandKeys ?? ['command'])), types.text);
      const command = written && syntax.commandLine ? syntax.commandLine(written, entry) : written;
      return command === undefined ? undefined : { type, command, ...place };
    }
    if (type === 'prompt') {
      const prompt = read(entry.get('prompt'), types.text);
      return prompt === undefined ? undefined : { type, prompt, model: entry.get('model').lenient(types.text) };
    }
    if (type === undefined) return undefined;
    const cause = `Troupe runs hooks of the types command and prompt, and this one's is ${type}`;
    if (moment !== 'before-call') {
      list.drop('unsupported-hook', `${cause}. Wrap it in a command.`);
      return undefined;
    }
    list.drop(
      IGNORED_RESTRICTION,
      `${cause}, so the calls that it would see need your approval. Wrap it in a command.`,
    );
    return { type: 'unsupported', kind: type };
  };

  return itemsOf(list).flatMap((group) => {
    const pattern = group.get('matcher').exists ? read(group.get('matcher'), matcher) : '';
    return (group.get('hooks').exists ? itemsOf(group.get('hooks')) : [group]).flatMap((entry): Hook[] => {
      const { cwd, env, timeoutSeconds, ...details } = syntax.details(entry, moment);
      const action = readAction(entry, { cwd, env });
      if (!action || pattern === undefined) return [];
      const hook = { ...details, format: syntax.format, moment, event, matcher: pattern, action, origin: entry.origin };
      const { when, command } = describeHook(hook);
      // A folder or a variable decides what a command really runs.
      const surroundings = ['cwd', 'env'].some((key) => entry.get(key).exists) ? entry.value : undefined;
      const trusted = action.type === 'unsupported' || reader.trusts(list, `run on ${when}: ${command}`, surroundings);
      const whole: Hook = { ...hook, timeoutSeconds: Math.min(timeoutSeconds, LONGEST_TIMEOUT_SECONDS), trusted };
      return moment === 'after-call' && syntax.alsoAfterFailures
        ? [whole, { ...whole, moment: 'call-failed' }]
        : [whole];
    });
  });
}

/** What the hooks in an agent's own file add to its definition. It does not start without a guard that it was given. */
export function hookFields(
  hooks: readonly Hook[],
): Pick<AgentDefinition, 'hooks' | 'automation' | 'blocked'> & { readonly requires: readonly string[] } {
  const guards = hooks.filter(isGuard);
  const waiting = guards.find(({ trusted }) => !trusted);
  const unsupported = guards.find(({ action }) => action.type === 'unsupported');
  const problem = waiting ? 'is not approved. Run "troupe trust".' : 'Troupe cannot run it. Wrap it in a command.';
  const missing = waiting ?? unsupported;
  return {
    hooks,
    automation: hooks.map(describeHook),
    requires: guards.length > 0 ? ['hooks'] : [],
    blocked: missing && `Its ${missing.event} hook may be its only guard, and ${problem}`,
  };
}
