import { ModelError, slots, type Provider, type Services } from '@troupejs/core';
import { routeOpenerSlot, routeSourceSlot } from '../contracts/index.ts';
import type { ProviderDirectory, Providers, Route } from '../contracts/index.ts';

const DEFAULT_PROTOCOL = 'compatible';

/** Lays the formats' routes over the installed providers. */
export class Directory implements ProviderDirectory {
  /** A route that has not changed keeps its provider, and so its connections and its helper's key. */
  private readonly opened = new Map<string, Provider>();

  constructor(private readonly services: Services) {}

  providers(format?: string): Providers {
    const installed = new Map(this.services.all(slots.provider).map((provider) => [provider.name, provider]));
    const byName = new Map(installed);
    const binding = new Set<Provider>();
    let own: Provider | undefined;
    for (const { route, isOwn } of this.routesFor(format)) {
      const provider = this.open(route, installed.get(route.provider));
      if (!provider) continue;
      byName.set(route.provider, provider).set(placeOf(route), provider);
      if (route.isGateway && installed.has(placeOf(route))) binding.add(provider);
      if (isOwn && route.takesAnyName) own = provider;
    }
    return { byName, binding, own };
  }

  /** One for each provider: a gateway before a mere key, and then the agent's own format before the others. */
  private routesFor(format: string | undefined): { route: Route; isOwn: boolean }[] {
    const { providers = {} } = this.services.environment.settings;
    const routes = this.services
      .all(routeSourceSlot)
      .flatMap((source) => source.current().map((route) => ({ route, isOwn: source.format === format })))
      // An address in Troupe's own configuration wins, and must not be sent the key that was meant for another.
      .filter(({ route }) => !providers[route.provider]?.baseUrl && !providers[placeOf(route)]?.baseUrl)
      .sort((a, b) => rankOf(b) - rankOf(a));
    return routes.filter((each) => each === routes.find(({ route }) => placeOf(route) === placeOf(each.route)));
  }

  private open(route: Route, installed: Provider | undefined): Provider | undefined {
    const key = JSON.stringify(route);
    const protocol = route.protocol ?? (installed ? installed.protocol : route.baseUrl && DEFAULT_PROTOCOL);
    const opener = this.services.all(routeOpenerSlot).findLast((each) => each.protocol === protocol);
    const provider = this.opened.get(key) ?? opener?.open(route) ?? (route.isGateway ? deadEnd(route) : undefined);
    if (provider) this.opened.set(key, provider);
    return provider;
  }
}

function placeOf(route: Route): string {
  return route.replaces ?? route.provider;
}

function rankOf({ route, isOwn }: { route: Route; isOwn: boolean }): number {
  return (route.isGateway ? 2 : 0) + (isOwn ? 1 : 0);
}

/** Holds the place of a route that no plugin can take, so that its prompts go nowhere else. */
function deadEnd({ provider: name, source, problem, replaces }: Route): Provider {
  const message =
    problem ?? `${source} sends its requests to "${name}", which no installed plugin serves. Add one that does.`;
  return {
    name,
    standing: 'gateway',
    missing: () => message,
    resolve: (wanted) => (replaces ? wanted : undefined),
    stream() {
      throw new ModelError('final', message);
    },
  };
}
