import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Endpoint, ModelFacts } from './protocol.ts';

type Place = Required<Pick<Endpoint, 'baseUrl' | 'keyVariables'>>;

const files = new Map<string, unknown>();

/** The build writes one file for each service, so that a run reads only what it uses. */
function read<T>(name: string): Readonly<Record<string, T>> {
  if (!files.has(name)) {
    files.set(name, JSON.parse(readFileSync(join(import.meta.dirname, '../../catalogue', `${name}.json`), 'utf8')));
  }
  return files.get(name) as Record<string, T>;
}

/** A service's models, by id. */
export function catalogueOf(service: string): Readonly<Record<string, ModelFacts>> {
  return read(service);
}

/** A Chat Completions service with the address, key variables and models that the catalogue gives it. */
export function cataloguedEndpoint(name: string, more: Partial<Endpoint> = {}): Endpoint {
  return {
    name,
    catalogues: [name],
    get baseUrl() {
      return read<Place>('endpoints')[name]?.baseUrl;
    },
    get keyVariables() {
      return read<Place>('endpoints')[name]?.keyVariables;
    },
    ...more,
  };
}
