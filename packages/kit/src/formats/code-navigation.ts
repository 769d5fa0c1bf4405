import type { ToolAlias } from '@troupejs/core';
import { objectSchema } from '../tools/object-schema.ts';
import { callTo, schemaOf } from './vocabulary.ts';

const OPERATIONS = {
  goToDefinition: 'definition',
  findReferences: 'usages',
  hover: 'hover',
  diagnostics: 'diagnostics',
} as const;

/** The language-server tools that only read, as one tool with an `operation`. */
export function codeNavigation(name: string): ToolAlias {
  const required = {
    operation: { type: 'string', enum: Object.keys(OPERATIONS) },
    filePath: schemaOf('string', 'The file.'),
  };
  const optional = {
    line: schemaOf('integer', 'The line of the symbol, from 1. Not needed for diagnostics.'),
    character: schemaOf('integer', 'Its column, from 1.'),
  };
  return {
    name,
    tools: Object.values(OPERATIONS),
    description: "Asks the language server for a symbol's definition, uses or type, or for the errors in a file.",
    parameters: () => objectSchema(required, optional),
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
