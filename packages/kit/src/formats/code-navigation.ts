import type { ToolAlias } from '@troupejs/core';
import { callTo, objectSchema, schemaOf } from './vocabulary.ts';

const OPERATIONS = {
  goToDefinition: 'definition',
  findReferences: 'usages',
  hover: 'hover',
  diagnostics: 'diagnostics',
} as const;

export const CODE_NAVIGATION_TOOLS = Object.values(OPERATIONS);

/** The language-server tools that only read, as one tool with an `operation`. */
export function codeNavigation(name: string): ToolAlias {
  const properties = {
    operation: { type: 'string', enum: Object.keys(OPERATIONS) },
    filePath: schemaOf('string', 'The file.'),
    line: schemaOf('integer', 'The line of the symbol, from 1. Not needed for diagnostics.'),
    character: schemaOf('integer', 'Its column, from 1.'),
  };
  return {
    name,
    tools: CODE_NAVIGATION_TOOLS,
    description: "Asks the language server for a symbol's definition, uses or type, or for the errors in a file.",
    parameters: () => objectSchema(properties, 'operation', 'filePath'),
    translate(input) {
      const given = input as {
        operation: keyof typeof OPERATIONS;
        filePath: string;
        line?: number;
        character?: number;
      };
      const { operation, filePath: path, line, character: column } = given;
      if (operation === 'diagnostics') return callTo('diagnostics', { path });
      if (line === undefined) throw new Error(`${operation} needs "line" and "character".`);
      return callTo(OPERATIONS[operation], { path, line, column });
    },
  };
}
