import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

export type Variables = Readonly<Record<string, string | undefined>>;

/** One entry of a clients file. The README describes the fields. */
export interface Client {
  readonly name: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly resumeArgs?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly files?: Readonly<Record<string, object>>;
  readonly agentFile?: { readonly path: string; readonly text: string };
  readonly install?: string;
  readonly package?: string;
  readonly only?: readonly string[];
}

export interface ClientsFile {
  /** System-wide settings that the clients must not see. */
  readonly hide: readonly string[];
  readonly clients: readonly Client[];
}

export class UsageError extends Error {}

export function readClients(path: string, variables: Variables): ClientsFile {
  const { hide = [], clients = [] } = JSON.parse(readFileSync(path, 'utf8')) as Partial<ClientsFile>;
  const locate = (install?: string): string | undefined =>
    install && resolve(dirname(path), expand(install, variables));
  return { hide, clients: clients.map((client) => ({ ...client, install: locate(client.install) })) };
}

/** Replaces each `${NAME}`. */
export function expand(text: string, variables: Variables): string {
  return text.replace(/\$\{(\w+)\}/g, (whole, name: string) => {
    if (variables[name] === undefined) throw new UsageError(`${whole} has no value. Correct the clients file.`);
    return variables[name];
  });
}
