import type { JsonSchema } from '@troupejs/core';

const HOLD_ONE = ['items', 'additionalProperties', 'additionalItems', 'contains', 'not', 'if', 'then', 'else'];
const HOLD_LIST = ['items', 'prefixItems', 'anyOf', 'oneOf', 'allOf'];
const HOLD_MAP = ['properties', 'patternProperties', '$defs', 'definitions'];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Rewrites a schema and every schema in it, from the inside out. Data, such as a default, is left as it is. */
export function mapSchema(schema: JsonSchema, rewrite: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const visit = (value: unknown): unknown => (isObject(value) ? mapSchema(value, rewrite) : value);
  const entries = Object.entries(schema).map(([key, value]): [string, unknown] => {
    if (Array.isArray(value)) return [key, HOLD_LIST.includes(key) ? value.map(visit) : value];
    if (!HOLD_MAP.includes(key) || !isObject(value)) return [key, HOLD_ONE.includes(key) ? visit(value) : value];
    return [key, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, visit(each)]))];
  });
  return rewrite(Object.fromEntries(entries));
}

/** The same schema without the flags of early drafts, which services refuse and validators misread. */
export function withoutOldFlags(schema: JsonSchema): JsonSchema {
  return mapSchema(schema, (each) => {
    const modern = { ...each };
    for (const [flag, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' })) {
      if (typeof each[flag] !== 'boolean') continue;
      delete modern[flag];
      if (each[flag] && bound in each) modern[flag] = each[bound];
    }
    if (typeof each.required === 'boolean') delete modern.required;
    return modern;
  });
}
