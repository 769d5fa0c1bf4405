import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { JsonSchema, ToolSpec } from '@troupejs/core';
import { wireName } from '../tools/wire-name.ts';

type InputSchema = LanguageModelV3FunctionTool['inputSchema'];

interface Schema {
  readonly $schema?: string;
  readonly type?: string | readonly string[];
  readonly items?: unknown;
  readonly properties?: Readonly<Record<string, unknown>>;
  readonly required?: readonly string[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
}

const converted = new WeakMap<JsonSchema, InputSchema>();

/** One schema that a service dislikes fails the whole request. Calls are still checked against the original. */
export function toFunctionTool({ name, description, parameters }: ToolSpec): LanguageModelV3FunctionTool {
  const inputSchema =
    converted.get(parameters) ?? (flattenRoot(JSON.parse(JSON.stringify(parameters, giveArraysItems))) as InputSchema);
  converted.set(parameters, inputSchema);
  return { type: 'function', name: wireName(name), description: description.toWellFormed(), inputSchema };
}

function giveArraysItems(_key: string, value: Schema | null): unknown {
  const isList = value?.type === 'array' || (Array.isArray(value?.type) && value.type.includes('array'));
  return isList && !value.items ? { ...value, items: {} } : value;
}

function flattenRoot({ anyOf = [], oneOf = [], allOf = [], ...root }: Schema): Schema {
  const flatten = (branches: readonly Schema[]): Schema[] =>
    branches.filter((each) => typeof each === 'object').map(flattenRoot);
  const [always, sometimes] = [[root, ...flatten(allOf)], flatten([...anyOf, ...oneOf])];
  const offered = [...always, ...sometimes].flatMap((branch) => Object.entries(branch.properties ?? {}));
  const properties = offered.map(([name, first]) => {
    const choices = offered.flatMap(([other, schema]) => (other === name ? schema : []));
    return [name, choices.length > 1 ? { anyOf: choices } : first];
  });
  const required = [...new Set(always.flatMap((branch) => branch.required ?? []))];
  return {
    ...root,
    $schema: undefined,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}
