import type { Services } from '@troupejs/core';
import { routeSourceSlot, type Route, type Secrets } from '../contracts/index.ts';

const SECRET_NAME = /key|auth|token|secret|cookie/i;

/** The keys of every route, in use or not. */
export function routeSecrets(services: Services): Secrets {
  const sources = services.all(routeSourceSlot);
  const routes = (): Route[] => sources.flatMap((source) => source.current());
  return {
    get variables() {
      return routes().flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []);
    },
    values: () =>
      routes().flatMap(({ apiKey = '', apiKeyEnv = '', env, headers, query }) => [
        apiKey,
        services.environment.env[apiKeyEnv]?.trim() ?? '',
        ...[env, headers, query].flatMap(secretsAmong),
      ]),
  };
}

/** The values, among headers or variables, whose names say that they are secret. */
export function secretsAmong(fields: Readonly<Record<string, string>> = {}): string[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? value.trim().replace(/^(Bearer|Basic) /, '') : [],
  );
}
