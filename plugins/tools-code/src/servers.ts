import { existsSync, realpathSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Environment, Services } from '@troupejs/core';
import { isTrusted, type TrustRequest } from '@troupejs/kit/contracts';
import { findProgram, foldersUpToRoot, isProjects, resolvePath } from '@troupejs/kit/files';
import { objectSchema } from '@troupejs/kit/tools';
import { PRESETS, typescriptInitialization, type ServerSettings } from './presets.ts';

export interface CodeOptions {
  /** By name: a new server, changes to a preset, or `false` to switch one off. */
  readonly servers?: Readonly<Record<string, Partial<ServerSettings> | false>>;
}

export interface Server extends ServerSettings {
  readonly name: string;
  readonly program: string;
  /** Absent only for a server that is known to run nothing of the project's. */
  readonly trust?: TrustRequest;
}

const settingsSchema = objectSchema(
  {},
  {
    command: { type: 'array', minItems: 1, items: { type: 'string' } },
    languages: { type: 'object', propertyNames: { pattern: '^\\.' }, additionalProperties: { type: 'string' } },
    initialization: { type: 'object' },
  },
);
const wholeSchema = { ...settingsSchema, required: ['command', 'languages'] };
const orOff = (schema: object): object => ({ anyOf: [schema, { const: false }] });

export const optionsSchema = objectSchema(
  {},
  {
    servers: {
      type: 'object',
      properties: Object.fromEntries(Object.keys(PRESETS).map((name) => [name, orOff(settingsSchema)])),
      additionalProperties: orOff(wholeSchema),
    },
  },
);

/** The configured ones first, so that they beat a preset for the same files. */
function knownServers({ servers = {} }: CodeOptions): (ServerSettings & { name: string })[] {
  return [...new Set([...Object.keys(servers), ...Object.keys(PRESETS)])].flatMap((name) => {
    const own = servers[name];
    return own === false ? [] : { name, ...({ ...PRESETS[name], ...own } as ServerSettings) };
  });
}

export function installedServers(options: CodeOptions, environment: Environment): Server[] {
  const { projectRoot, home } = environment;
  return knownServers(options).flatMap((settings): Server | [] => {
    const [name = ''] = settings.command;
    const program = name.includes('/') ? resolvePath(name, projectRoot, home) : findProgram(name, environment);
    if (program === undefined || !existsSync(program)) return [];
    const summary = `start the ${settings.name} language server, which may run the project's code: ${settings.command.join(' ')}`;
    const server = { ...settings, program, trust: { path: projectRoot, summary } };
    if (settings.name !== 'typescript' || settings.initialization) return server;
    const compiler = options.servers?.typescript ? undefined : compilerBeside(program, environment);
    return { ...server, initialization: typescriptInitialization(compiler), ...(compiler && { trust: undefined }) };
  });
}

function compilerBeside(program: string, environment: Environment): string | undefined {
  return foldersUpToRoot({ cwd: dirname(realpathSync(program)), projectRoot: '/' })
    .map((folder) => join(folder, 'node_modules/typescript/lib/tsserver.js'))
    .find((path) => existsSync(path) && !isProjects(realpathSync(path), environment));
}

/** The server for a file. Throws, with the next step, when there is none that may be started. */
export function serverFor(path: string, options: CodeOptions, services: Services): Server {
  const extension = extname(path);
  const serves = ({ languages }: ServerSettings): boolean => Object.hasOwn(languages, extension);
  const server = installedServers(options, services.environment).find(serves);
  if (!server) {
    const program = knownServers(options).find(serves)?.command[0];
    const step = program ? `install ${program} outside the project` : 'add one in the options of the tools-code plugin';
    throw new Error(
      `There is no language server for "${extension}" files. Search the text instead. The user can ${step}.`,
    );
  }
  if (!server.trust || isTrusted(services, server.trust)) return server;
  throw new Error(
    `The ${server.name} language server may run the project's code, and the project is not trusted to. Search the text instead. The user can run "troupe trust".`,
  );
}
