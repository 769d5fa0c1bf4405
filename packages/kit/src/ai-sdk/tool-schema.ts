import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { ToolSpec } from '@troupejs/core';
import { wireName } from '../tools/wire-name.ts';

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

const converted = new WeakMap<ToolSpec, LanguageModelV3FunctionTool>();

/** One schema that a service dislikes fails the whole request. Calls are still checked against the original. */
export function toFunctionTool(spec: ToolSpec): LanguageModelV3FunctionTool {
  const tool = converted.get(spec) ?? {
    type: 'function',
    name: wireName(spec.name),
    description: spec.description.toWellFormed(),
    inputSchema: flattenRoot(
      JSON.parse(JSON.stringify(spec.parameters, giveArraysItems)),
    ) as LanguageModelV3FunctionTool['inputSchema'],
  };
  converted.set(spec, tool);
  return tool;
}

function giveArraysItems(_key: string, value: Schema | null): unknown {
  return [value?.type].flat().includes('array') && !value?.items ? { ...value, items: {} } : value;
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
