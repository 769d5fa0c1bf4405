import { API_VERSION, slots, type Plugin, type Provider, type Services, type Settings } from '@troupejs/core';
import { routeOpenerSlot, secretsSlot, webSearchSlot, type Route, type Secrets } from '../contracts/index.ts';
import { secretsAmong } from '../models/route-secrets.ts';
import type { Client } from './client.ts';
import type { Endpoint, Protocol } from './protocol.ts';
import { protocolSlot } from './protocols.ts';
import { Service } from './service.ts';
import { nativeSearch } from './web-search.ts';

/** A plugin that serves a protocol's own endpoints, and each entry under `providers` that names the protocol. */
export function providerPlugin(protocol: Protocol): Plugin {
  return {
    name: `provider-${protocol.name}`,
    apiVersion: API_VERSION,
    brings: protocol.brings,
    setup(host) {
      const { providers = {} } = host.environment.settings;
      const inUse: Service[] = [];
      const serve = (endpoint: Endpoint, services: Services, route?: Route): Provider => {
        let made: Service | undefined;
        const service = (): Service => {
          if (made) return made;
          made = new Service(protocol, endpoint, services, route);
          inUse.push(made);
          return made;
        };
        // The secrets in a route's or a variable's headers must be known before any of them can be shown.
        if (route ?? endpoint.headersVariable) service();
        return providerOf(service, { endpoint, protocol, route });
      };
      const endpoints = endpointsOf(protocol, providers);
      for (const endpoint of endpoints) {
        host.add(slots.provider, (services) => serve(endpoint, services));
        if (protocol.searchTool && protocol.endpoints.includes(endpoint)) {
          host.add(webSearchSlot, () => nativeSearch(endpoint.name));
        }
      }
      host.add(protocolSlot, () => protocol);
      host.add(routeOpenerSlot, (services) => ({
        protocol: protocol.name,
        open: (route: Route) => serve(endpointFor(route, protocol), services, route),
      }));
      host.add(secretsSlot, () => secretsOf(endpoints, providers, inUse));
    },
  };
}

type Entries = NonNullable<Settings['providers']>;

function endpointsOf(protocol: Protocol, providers: Entries): Endpoint[] {
  const own = protocol.endpoints.filter(({ name }) => (providers[name]?.protocol ?? protocol.name) === protocol.name);
  const added = Object.entries(providers)
    .filter(([name, entry]) => (entry.protocol ? entry.protocol === protocol.name : protocol.adopts?.(name, entry)))
    .filter(([name]) => !own.some((endpoint) => endpoint.name === name));
  return [...own, ...added.map(([name]) => newEndpoint(name, protocol))];
}

/** A new endpoint in a vendor's place has that vendor's models, and neither its address nor its key. */
function endpointFor({ provider: name, replaces }: Route, protocol: Protocol): Endpoint {
  const known = protocol.endpoints.find((endpoint) => endpoint.name === name);
  return known ?? (replaces === protocol.name ? { name, like: replaces } : newEndpoint(name, protocol));
}

/** Of a cloud, it is another account or region, which is reached in the same way. */
function newEndpoint(name: string, { endpoints: [first] }: Protocol): Endpoint {
  return first?.like ? { ...first, name, keyVariables: [], baseUrlVariable: undefined } : { name };
}

function secretsOf(endpoints: readonly Endpoint[], providers: Entries, inUse: readonly Service[]): Secrets {
  const configured = endpoints.flatMap(({ name }) => secretsAmong(providers[name]?.headers));
  return {
    variables: endpoints.flatMap(({ keyVariables = [], tokenVariable = [], headersVariable = [] }) =>
      [keyVariables, tokenVariable, headersVariable].flat(),
    ),
    values: () => configured.concat(...inUse.map((service) => service.secrets)),
  };
}

/** A run uses one or two of some dozens of services, so each is set up only when it is first asked something. */
function providerOf(
  service: () => Service,
  { endpoint, protocol, route }: Pick<Service, 'endpoint' | 'protocol' | 'route'>,
): Provider {
  let client: Promise<Client> | undefined;
  const owns = (id: string): boolean => service().models.owns(id);
  return {
    name: endpoint.name,
    protocol: protocol.name,
    get standing() {
      return service().standing;
    },
    onlyByName: endpoint.onlyByName && !route?.replaces,
    missing: () => service().missing(),
    resolve: (name, selected) => service().models.resolve(name, selected),
    defaultModel: () => service().models.defaultModel,
    owns,
    // A gateway or a cloud may go on serving what the vendor has retired.
    hasRetired: (id) => service().standing !== 'gateway' && !owns(id) && endpoint.retired?.test(id) === true,
    models: () => service().models.list(),
    describe(id) {
      const { contextWindow, price } = service().models.factsOf(id);
      return { contextWindow, priced: price !== undefined || endpoint.reportsCost === true };
    },
    async *stream(request) {
      client ??= import('./client.ts').then(({ Client }) => new Client(service()));
      yield* (await client).stream(request);
    },
  };
}
