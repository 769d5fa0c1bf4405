import { API_VERSION, slots, type Plugin, type Provider, type Services, type Settings } from '@troupejs/core';
import { secretsSlot, webSearchSlot } from '../contracts/index.ts';
import type { Client } from './client.ts';
import type { Endpoint, Protocol } from './protocol.ts';
import { Service } from './service.ts';
import { nativeSearch } from './web-search.ts';

const SECRET_HEADER = /key|auth|token|secret|cookie/i;

/** A plugin that serves a protocol's own endpoints, and each entry under `providers` that names the protocol. */
export function providerPlugin(protocol: Protocol): Plugin {
  return {
    name: `provider-${protocol.name}`,
    apiVersion: API_VERSION,
    setup(host) {
      const { providers = {} } = host.environment.settings;
      const endpoints = endpointsOf(protocol, providers);
      for (const endpoint of endpoints) {
        host.add(slots.provider, (services) => createProvider(protocol, endpoint, services));
        if (protocol.searchTool && protocol.endpoints.includes(endpoint)) {
          host.add(webSearchSlot, () => nativeSearch(endpoint.name));
        }
      }
      host.add(secretsSlot, () => {
        const inHeaders = endpoints
          .flatMap(({ name }) => Object.entries(providers[name]?.headers ?? {}))
          .flatMap(([header, value]) => (SECRET_HEADER.test(header) ? value.replace(/^(Bearer|Basic) /, '') : []));
        return {
          variables: protocol.endpoints.flatMap((endpoint) => endpoint.keyVariables ?? []),
          values: () => inHeaders,
        };
      });
    },
  };
}

function endpointsOf(protocol: Protocol, providers: NonNullable<Settings['providers']>): Endpoint[] {
  const own = protocol.endpoints.filter(({ name }) => (providers[name]?.protocol ?? protocol.name) === protocol.name);
  const added = Object.entries(providers)
    .filter(([name, entry]) => (entry.protocol ? entry.protocol === protocol.name : protocol.adopts?.(name, entry)))
    .filter(([name]) => !own.some((endpoint) => endpoint.name === name));
  return [...own, ...added.map(([name]) => ({ name }))];
}

function createProvider(protocol: Protocol, endpoint: Endpoint, services: Services): Provider {
  const service = new Service(protocol, endpoint, services);
  let client: Promise<Client> | undefined;
  return {
    name: endpoint.name,
    missing: () => service.missing(),
    resolve: (name, selected) => service.resolve(name, selected),
    describe(id) {
      const { contextWindow, price } = service.factsOf(id);
      return { contextWindow, priced: price !== undefined || endpoint.reportsCost === true };
    },
    async *stream(request) {
      client ??= import('./client.ts').then(({ Client }) => new Client(service));
      yield* (await client).stream(request);
    },
  };
}
