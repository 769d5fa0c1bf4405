import type { Tool } from '@troupejs/core';
import type { FromSchema, JSONSchema } from 'json-schema-to-ts';

export type ObjectSchema = Exclude<JSONSchema, boolean> & { readonly type: 'object' };

/** Types a tool's input from its JSON Schema. At run time it returns its argument. */
export function defineTool<const Schema extends ObjectSchema>(
  tool: Omit<Tool<NoInfer<FromSchema<Schema>>>, 'parameters'> & { readonly parameters: Schema },
): Tool {
  return tool as unknown as Tool;
}
