import type { Run, Tool, ToolContext } from '@troupejs/core';
import type { CodePosition, StandardTools } from '@troupejs/kit/contracts';
import { objectSchema, reads } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';
import { installedServers, type CodeOptions, type Server } from './servers.ts';

const NO_SERVER = 'It needs a language server, and none is installed. Install one, such as typescript-language-server.';

const path = { type: 'string' };
const position = { path, line: { type: 'integer' }, symbol: { type: 'string' } };

export function codeTools(options: CodeOptions): Tool[] {
  let servers: Server[] | undefined;
  const serversIn = (run: Run): Server[] => (servers ??= installedServers(options, run.services.environment));
  // With no server at all they could only fail, and would cost tokens in every request.
  const isAvailable = (run: Run): boolean => serversIn(run).length > 0;
  const briefing = (run: Run): string =>
    `Only for ${[...new Set(serversIn(run).flatMap(({ languages }) => Object.keys(languages)))].join(' ')} files.`;

  const question = (name: 'definition' | 'usages' | 'hover' | 'diagnostics'): Tool<CodePosition> => ({
    name,
    description: descriptions[name],
    parameters: objectSchema(name === 'diagnostics' ? { path } : position),
    can: ['read'],
    isAvailable,
    briefing,
    whenUnavailable: NO_SERVER,
    touches: async (input, run) => [await reads(run, input.path)],
    run: async (input, context: ToolContext) => (await import('./questions.ts'))[name](input, context, options),
  });

  const rename: Tool<StandardTools['rename']> = {
    name: 'rename',
    description: descriptions.rename,
    parameters: objectSchema({ ...position, new_name: { type: 'string' } }),
    can: ['write'],
    isAvailable,
    briefing,
    whenUnavailable: NO_SERVER,
    touches: async (input, run) => (await import('./rename.ts')).effectsOfRename(input, run, options),
    preview: async (input, run) => (await import('./rename.ts')).previewRename(input, run, options),
    run: async (input, context) => (await import('./rename.ts')).rename(input, context, options),
  };
  return [question('definition'), question('usages'), question('hover'), question('diagnostics'), rename];
}
