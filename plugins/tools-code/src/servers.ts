import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { Environment, Services } from '@troupejs/core';
import { isTrusted, type TrustRequest } from '@troupejs/kit/contracts';
import { findProgram, resolvePath } from '@troupejs/kit/files';
import { objectSchema } from '@troupejs/kit/tools';
import { PRESETS, type ServerSettings } from './presets.ts';
import { findTypescriptServer, TYPESCRIPT_SETTINGS, typescriptInitialization } from './typescript.ts';

export interface CodeOptions {
  /** By name: a new server, changes to a preset, or `false` to switch one off. */
  readonly servers?: Readonly<Record<string, Partial<ServerSettings> | false>>;
}

export interface Server extends ServerSettings {
  readonly name: string;
  readonly program: string;
  /** Sent once it has started, in place of whatever its initialization set. */
  readonly settings?: Readonly<Record<string, unknown>>;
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
  const trustFor = (name: string, command: readonly string[]): TrustRequest => ({
    path: projectRoot,
    summary: `start the ${name} language server, which may run the project's code: ${command.join(' ')}`,
  });
  return knownServers(options).flatMap((settings): Server | [] => {
    const { name, command } = settings;
    if (name === 'typescript' && !options.servers?.typescript) {
      const found = findTypescriptServer(environment);
      return found
        ? {
            ...settings,
            ...found,
            settings: TYPESCRIPT_SETTINGS,
            trust: found.isHarmless ? undefined : trustFor(name, found.command),
          }
        : [];
    }
    const [file = ''] = command;
    const program = file.includes('/') ? resolvePath(file, projectRoot, home) : findProgram(file, environment);
    if (program === undefined || !existsSync(program)) return [];
    const initialization = settings.initialization ?? (name === 'typescript' ? typescriptInitialization() : undefined);
    return {
      ...settings,
      program,
      initialization,
      trust: trustFor(name, command),
      ...(name === 'typescript' && { settings: TYPESCRIPT_SETTINGS }),
    };
  });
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
