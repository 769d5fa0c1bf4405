import * as yaml from 'js-yaml';
import { toNode, type DataNode } from './data-node.ts';

interface Parsed {
  readonly line: number;
  readonly parts: Parsed[];
  value?: unknown;
}

// Without merge keys, `<<: *limits` would be an unknown key, and the limits would be lost.
const { merge } = (yaml as unknown as { types: { merge: yaml.Type } }).types;
const schema = yaml.CORE_SCHEMA.extend({ implicit: [merge] });

/** Parses YAML with no custom tags. Throws a `YAMLException` or an `UnsafeData`. */
export function parseYaml(text: string, firstLine: number): DataNode {
  const lines = new Map<object, Map<string, number>>();
  const open: Parsed[] = [];
  const listener = (event: yaml.EventType, state: yaml.State): void => {
    if (event === 'open') return void open.push({ line: state.line + firstLine, parts: [] });
    const parsed = open.pop() as Parsed;
    const value: unknown = (parsed.value = state.result);
    open.at(-1)?.parts.push(parsed);
    if (typeof value === 'object' && value !== null && !lines.has(value)) lines.set(value, locate(value, parsed.parts));
  };
  return toNode(yaml.load(text, { schema, listener }), (value) => lines.get(value));
}

/** The parser reports a map as key, value, key, value, where a value that was left out is missing. */
function locate(collection: object, parts: readonly Parsed[]): Map<string, number> {
  if (Array.isArray(collection)) return new Map(parts.map(({ line }, index) => [String(index), line]));
  const lines = new Map<string, number>();
  for (let index = 0; index < parts.length; index++) {
    const { value, line } = parts[index] as Parsed;
    const key = typeof value === 'object' ? undefined : String(value as string);
    if (key === undefined || !Object.hasOwn(collection, key)) continue;
    lines.set(key, line);
    if (Object.is(parts[index + 1]?.value, Reflect.get(collection, key))) index++;
  }
  return lines;
}
