import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { JsonSchema, ToolSpec } from '@troupejs/core';
import { isObject, mapSchema, withoutOldFlags } from '../tools/schemas.ts';
import { wireName } from '../tools/wire-name.ts';
import { withLegalNames } from './property-names.ts';

type InputSchema = LanguageModelV3FunctionTool['inputSchema'];

interface Schema {
  readonly $ref?: string;
  readonly properties?: Readonly<Record<string, unknown>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: unknown;
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
}

/** Most schemas have none of these, and need not be walked. */
const MAY_BE_AWKWARD = /"array"|"items"|"exclusiveM|"required":[tf]/;
const NOT_AT_THE_ROOT = { $schema: undefined, enum: undefined, not: undefined };

const converted = new WeakMap<JsonSchema, InputSchema>();
const lists = new WeakMap<readonly ToolSpec[], LanguageModelV3FunctionTool[]>();

/** A list that has not changed gives the same list, which a protocol then need not write again. */
export function toFunctionTools(tools: readonly ToolSpec[]): LanguageModelV3FunctionTool[] {
  const list = lists.get(tools) ?? tools.map(toFunctionTool);
  lists.set(tools, list);
  return list;
}

/** One schema that a service dislikes fails the whole request. Calls are still checked against the original. */
function toFunctionTool({ name, description, parameters }: ToolSpec): LanguageModelV3FunctionTool {
  const inputSchema = converted.get(parameters) ?? repair(parameters);
  converted.set(parameters, inputSchema);
  return { type: 'function', name: wireName(name), description: description.toWellFormed(), inputSchema };
}

function repair(parameters: JsonSchema): InputSchema {
  const legal = withLegalNames(parameters);
  const schema = MAY_BE_AWKWARD.test(JSON.stringify(legal))
    ? mapSchema(withoutOldFlags(legal), withOneKindOfItem)
    : legal;
  const { additionalProperties, ...root } = flatten(schema, schema);
  // That no other argument is taken goes without saying, and would be paid for with every tool in every request.
  const others = additionalProperties === false ? {} : { additionalProperties };
  return { ...root, ...others, ...NOT_AT_THE_ROOT, type: 'object' } as InputSchema;
}

/** An array must say what it holds, and no spelling of a tuple is taken everywhere. */
function withOneKindOfItem(schema: JsonSchema): JsonSchema {
  const { items, additionalItems, ...rest } = schema;
  if (!Array.isArray(items))
    return !items && [schema.type].flat().includes('array') ? { ...schema, items: {} } : schema;
  const kinds = [
    ...new Map([...items, additionalItems].filter(isObject).map((kind) => [JSON.stringify(kind), kind])).values(),
  ];
  return { ...rest, items: kinds.length > 1 ? { anyOf: kinds } : (kinds[0] ?? {}) };
}

/** One object with the properties of every branch. */
function flatten(schema: Schema, root: JsonSchema, seen: readonly Schema[] = []): Schema {
  const { anyOf = [], oneOf = [], allOf = [], $ref, ...own } = schema;
  const open = (branches: readonly unknown[]): Schema[] =>
    branches
      .filter(isObject)
      .flatMap((branch) => (seen.includes(branch) ? [] : flatten(branch, root, [...seen, branch])));
  const [always, sometimes] = [[own, ...open([...allOf, targetOf($ref, root)])], open([...anyOf, ...oneOf])];
  const offered = [...always, ...sometimes].flatMap((branch) => Object.entries(branch.properties ?? {}));
  const properties = offered.map(([name, first]) => {
    const choices = offered.flatMap(([other, each]) => (other === name ? each : []));
    return [name, choices.length > 1 ? { anyOf: choices } : first];
  });
  const required = [...new Set(always.flatMap((branch) => branch.required ?? []))];
  return { ...own, properties: Object.fromEntries(properties), required: required.length > 0 ? required : undefined };
}

function targetOf(reference: string | undefined, root: JsonSchema): unknown {
  if (!reference?.startsWith('#/')) return undefined;
  const keys = reference.split('/').slice(1);
  return keys.reduce<unknown>((schema, key) => (isObject(schema) ? schema[key] : undefined), root);
}
