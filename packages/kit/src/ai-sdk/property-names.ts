import type { JsonSchema } from '@troupejs/core';
import { isObject, mapSchema } from '../tools/schemas.ts';
import { withDigest } from '../tools/wire-name.ts';

const LEGAL = /^[\w.-]{1,64}$/;
/** In the JSON of a schema: the end of a key that is not legal. Most have none, and need not be walked. */
const ODD_KEY = /(?<![{,]"[\w.-]{1,64})":/;

const found = new WeakMap<JsonSchema, ReadonlyMap<string, string>>();

/** For each property whose name a service would refuse, such as `$filter`, one that it takes and no other has. */
function renamingsIn(schema: JsonSchema): ReadonlyMap<string, string> {
  const known = found.get(schema);
  if (known) return known;
  const names = new Set<string>();
  const collect = (each: JsonSchema): JsonSchema => {
    for (const name of Object.keys(each.properties ?? {})) names.add(name);
    return each;
  };
  if (ODD_KEY.test(JSON.stringify(schema))) mapSchema(schema, collect);
  const renamings = new Map<string, string>();
  for (const name of [...names].filter((each) => !LEGAL.test(each))) {
    const plain = name.replace(/[^\w.-]/g, '_');
    const legal = LEGAL.test(plain) && !names.has(plain) ? plain : withDigest(name, name);
    names.add(legal);
    renamings.set(name, legal);
  }
  found.set(schema, renamings);
  return renamings;
}

export function withLegalNames(schema: JsonSchema): JsonSchema {
  const renamings = renamingsIn(schema);
  if (renamings.size === 0) return schema;
  const rename = (name: string): string => renamings.get(name) ?? name;
  return mapSchema(schema, ({ properties, required, ...rest }) => ({
    ...rest,
    ...(isObject(properties) && { properties: mapKeys(properties, rename) }),
    ...(Array.isArray(required) && { required: required.map(rename) }),
  }));
}

/** A call's arguments under the names that the tool's own schema has. */
export function withOwnNames(input: unknown, schema: JsonSchema): unknown {
  const originals = new Map([...renamingsIn(schema)].map(([name, legal]) => [legal, name]));
  if (originals.size === 0) return input;
  return JSON.parse(JSON.stringify(input), (_, value: unknown) =>
    isObject(value) ? mapKeys(value, (key) => originals.get(key) ?? key) : value,
  );
}

function mapKeys(object: object, rename: (key: string) => string): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));
}
