import type { JsonSchema, ToolAlias, Vocabulary } from '@troupejs/core';
import { STANDARD_TOOLS, type StandardTool, type StandardTools } from '../contracts/standard-tools.ts';
import { objectSchema } from '../tools/object-schema.ts';

type ArgumentOf<T> = T extends unknown ? keyof T & string : never;

/**
 * A native argument: the name of the canonical one whose schema it takes, or a schema of its own. Without `to` it is
 * accepted and not passed on. `values` maps each native value to the canonical one.
 */
export type Argument<Tool extends StandardTool> =
  | ArgumentOf<StandardTools[Tool]>
  | {
      readonly to?: ArgumentOf<StandardTools[Tool]>;
      readonly schema?: JsonSchema;
      readonly values?: Readonly<Record<string, unknown>>;
      readonly required?: boolean;
    };

export interface AliasOptions<Tool extends StandardTool> {
  readonly description?: string;
  /** Canonical arguments that apply unless the call gives them. */
  readonly defaults?: Partial<StandardTools[Tool]>;
  /** Finishes the canonical input, where renaming is not enough. */
  adjust?(input: StandardTools[Tool], native: Readonly<Record<string, unknown>>): StandardTools[Tool];
}

/** A standard tool under another name, with its arguments renamed. */
export function alias<Tool extends StandardTool>(
  name: string,
  tool: Tool,
  nativeArguments: Readonly<Record<string, Argument<Tool>>>,
  options: AliasOptions<Tool> = {},
): ToolAlias {
  const specs = Object.entries(nativeArguments).map(([native, each]) => ({
    native,
    ...(typeof each === 'string' ? { to: each } : each),
  })) as ({ native: string } & Exclude<Argument<StandardTool>, string>)[];
  return {
    name,
    tools: [tool],
    description: options.description,
    parameters({ parameters }) {
      const { properties = {}, required = [] } = parameters as {
        properties?: Record<string, JsonSchema>;
        required?: string[];
      };
      const schemas = specs.map(({ native, to = '', schema, values }) => [
        native,
        values ? { type: 'string', enum: Object.keys(values), ...schema } : (schema ?? properties[to] ?? {}),
      ]);
      const needed = specs.filter((spec) => spec.required ?? required.includes(spec.to ?? ''));
      return { ...objectSchema({}, Object.fromEntries(schemas)), required: needed.map(({ native }) => native) };
    },
    translate(given) {
      const renamed = specs.flatMap(({ native, to, values }) => {
        const value = given[native];
        return to === undefined || value === undefined ? [] : [[to, values ? values[value as string] : value]];
      });
      const input = { ...options.defaults, ...Object.fromEntries(renamed) } as StandardTools[Tool];
      return { tool, input: options.adjust?.(input, given) ?? input };
    },
    express(_, input) {
      const canonical = input as Readonly<Record<string, unknown>>;
      const renamed = specs.flatMap(({ native, to = '', values }) => {
        const value = canonical[to];
        if (value === undefined) return [];
        return [[native, values ? Object.keys(values).find((each) => values[each] === value) : value]];
      });
      return Object.fromEntries(renamed);
    },
  };
}

/** For the `translate` of an alias that is written by hand, so that its input is type-checked. */
export function callTo<Tool extends StandardTool>(
  tool: Tool,
  input: StandardTools[Tool],
): { tool: Tool; input: unknown } {
  return { tool, input };
}

export function listSchema(items: JsonSchema): JsonSchema {
  return { type: 'array', items };
}

/** Multiple-choice questions, each with a format's `extra` properties. */
export function questionsSchema(extra: Readonly<Record<string, JsonSchema>> = {}): JsonSchema {
  const text = { type: 'string' };
  const option = objectSchema({ label: text }, { description: text });
  const question = objectSchema({ question: text }, { options: listSchema(option), ...extra });
  return { ...listSchema(question), minItems: 1, maxItems: 4 };
}

export function schemaOf(type: 'string' | 'integer' | 'boolean', description: string): JsonSchema {
  return type === 'integer' ? { type, minimum: 0, description } : { type, description };
}

/** A format's agents get the standard tools that it has an alias for or `keeps` under their own names, and no others. */
export function defineVocabulary(given: {
  readonly aliases: readonly ToolAlias[];
  readonly keeps?: readonly StandardTool[];
  readonly mcpName?: string;
}): Vocabulary {
  const { aliases, keeps = [], mcpName } = given;
  const offered = new Set([...keeps, ...aliases.flatMap(({ tools }) => tools)]);
  return { aliases, mcpName, without: STANDARD_TOOLS.filter((tool) => !offered.has(tool)) };
}
