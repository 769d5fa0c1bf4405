import type { Tool } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { objectSchema, reads } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';
import { splitGlob } from './split-glob.ts';

const folder = { type: 'string', description: 'Default: the working folder.' };
const count = { type: 'integer', minimum: 0 };

const read: Tool<StandardTools['read']> = {
  name: 'read',
  description: descriptions.read,
  parameters: objectSchema(
    { path: { type: 'string', description: 'Absolute, or from the working folder.' } },
    { offset: { ...count, description: 'First line, from 1.' }, limit: count },
  ),
  can: ['read'],
  touches: async ({ path }, run) => [await reads(run, path)],
  run: async (input, context) => (await import('./read.ts')).read(input, context),
};

const list: Tool<StandardTools['list']> = {
  name: 'list',
  description: descriptions.list,
  parameters: objectSchema({}, { path: folder }),
  can: ['read'],
  touches: async ({ path = '.' }, run) => [await reads(run, path)],
  run: async (input, context) => (await import('./list.ts')).list(input, context),
};

const glob: Tool<StandardTools['glob']> = {
  name: 'glob',
  description: descriptions.glob,
  parameters: objectSchema({ pattern: { type: 'string', minLength: 1 } }, { path: folder }),
  can: ['read'],
  touches: async (input, run) => [await reads(run, splitGlob(input, run).folder)],
  run: async (input, context) => (await import('./find.ts')).glob(input, context),
};

const findPath: Tool<StandardTools['find_path']> = {
  name: 'find_path',
  description: descriptions.find_path,
  parameters: objectSchema({ query: { type: 'string', minLength: 1 } }),
  can: ['read'],
  touches: async (_, run) => [await reads(run, '.')],
  run: async (input, context) => (await import('./find.ts')).findPath(input, context),
};

const grep: Tool<StandardTools['grep']> = {
  name: 'grep',
  description: descriptions.grep,
  parameters: objectSchema(
    { pattern: { type: 'string', description: 'A regular expression in ripgrep syntax.' } },
    {
      path: { type: 'string', description: 'A file or folder.' },
      glob: { type: 'string', description: 'Only files like this, such as "*.{ts,tsx}".' },
      type: { type: 'string', description: 'Only this language, such as "py".' },
      literal: { type: 'boolean' },
      ignore_case: { type: 'boolean' },
      multiline: { type: 'boolean', description: 'Let a match span lines.' },
      output: { type: 'string', enum: ['content', 'files', 'count'] },
      line_numbers: { type: 'boolean', description: 'Default: true.' },
      context: { ...count, description: 'Lines around each match.' },
      before: count,
      after: count,
      limit: { ...count, description: 'Most result lines. Default: 200.' },
      offset: { ...count, description: 'Lines to skip.' },
    },
  ),
  can: ['read'],
  touches: async ({ path = '.' }, run) => [await reads(run, path)],
  run: async (input, context) => (await import('./grep.ts')).grep(input, context),
};

export const readingTools: readonly Tool[] = [read, list, glob, findPath, grep];
