// Damage may leave valid JSON behind, so whatever is relied on later is looked at here. A schema library would add
// its loading time to every resume, and seconds to that of a long session.
import { DEFAULT_LIMITS, PERMISSION_MODES } from '@troupejs/kit/contracts';
import { closest } from '@troupejs/kit/text';
import { isObject } from '@troupejs/kit/tools';
import { FORMAT_VERSION, type Header, type SessionRecord } from './records.ts';

type Test = (value: unknown) => boolean;
type Fields = Readonly<Record<string, Test>>;

const text: Test = (value) => typeof value === 'string';
const number: Test = (value) => typeof value === 'number';
const flag: Test = (value) => typeof value === 'boolean';
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || value === null || test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);

/** A key that is not known may be a later version's. One that is nearly a known one is damage, and may hide a limit. */
function objectOf(fields: Fields): Test {
  const names = Object.keys(fields);
  return (value) =>
    isObject(value) &&
    names.every((name) => fields[name]?.(value[name])) &&
    Object.keys(value).every((key) => Object.hasOwn(fields, key) || (closest(key, names) ?? key) in value);
}

function oneOf(tag: string, kinds: Readonly<Record<string, Fields>>, shared: Fields = {}): Test {
  const tests = new Map<unknown, Test>(
    Object.entries(kinds).map(([kind, fields]) => [kind, objectOf({ [tag]: text, ...shared, ...fields })]),
  );
  return (value) => isObject(value) && tests.get(value[tag])?.(value) === true;
}

const content = listOf(oneOf('type', { text: { text }, image: { mediaType: text, data: text } }));
const call = { id: text, name: text, input: (value: unknown) => value !== undefined };
const answer = listOf(
  oneOf('type', { text: { text }, reasoning: { text }, 'tool-call': call }, { opaque: optional(isObject) }),
);
const message = oneOf('role', {
  user: { content, meta: optional(isObject) },
  assistant: { content: answer, model: text },
  tool: { content, callId: text, name: text, isError: optional(flag) },
});

const rules = optional(listOf(text));
const permissions = objectOf({
  mode: optional((value) => PERMISSION_MODES.some((mode) => mode === value)),
  allow: rules,
  ask: rules,
  deny: rules,
  sandbox: optional(flag),
});
const limits = objectOf(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, optional(number)])));
const options = objectOf({
  model: optional(text),
  onlyModel: optional(flag),
  effort: optional(text),
  permissions: optional(permissions),
  limits: optional(limits),
});

const header = objectOf({
  version: number,
  cwd: text,
  title: text,
  agent: text,
  created: (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value)),
});
const step = oneOf(
  'type',
  {
    run: { agent: text, model: text, scope: optional(text), parent: optional(text), options: optional(options) },
    message: { message },
    call: { callId: text },
    usage: {
      usage: objectOf({ input: number, output: optional(number), cached: optional(number) }),
      costUsd: optional(number),
    },
    custom: { name: text },
    end: { receipt: objectOf({ status: text, agent: text, denials: listOf(objectOf({ tool: text })) }) },
  },
  { run: text, conversation: (value) => value === undefined || text(value) },
);

export function isWhole(record: unknown): record is Header | SessionRecord {
  if (!isObject(record)) return false;
  if (record.type === 'session') return record.version === FORMAT_VERSION ? header(record) : number(record.version);
  return step(record) && (record.type !== 'run' || Boolean(record.options ?? record.parent));
}
