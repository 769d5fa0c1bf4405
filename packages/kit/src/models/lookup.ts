import { matchesWildcard, type Model, type Provider, type Settings } from '@troupejs/core';
import type { Providers } from '../contracts/index.ts';
import { sizeOf } from './sizes.ts';
import { isLocalName, isPlainId, respell, undecorated } from './spelling.ts';

/** Who wrote a name. What the user gives is taken more literally than what an agent's file says. */
export type Writer = 'user' | 'agent';

/** Says which provider and id a name means, whether or not that provider is ready. It never picks another model. */
export class ModelLookup {
  /** The model that the user chose, on whose provider sizes resolve. */
  readonly chosen: Model | undefined;

  constructor(
    readonly providers: Providers,
    private readonly settings: Settings,
    selected: string | undefined,
  ) {
    this.chosen = [selected, settings.model].flatMap((name) => (name && this.find(name, 'user')) || [])[0];
  }

  /** In order of preference. */
  get all(): Provider[] {
    const { own, byName } = this.providers;
    return [...new Set([own ?? [], [...byName.values()]].flat())];
  }

  /** What runs when nobody names a model. */
  findDefault(): Model | undefined {
    const medium = this.find('medium', 'user');
    const preferred = this.isAliased('medium') ? undefined : medium?.provider.defaultModel?.();
    return medium && preferred ? modelOn(medium.provider, preferred, 'user') : medium;
  }

  find(written: string, writer: Writer): Model | undefined {
    const name = undecorated(this.applyAliases(written));
    const by = this.isAliased(written) ? 'user' : writer;
    const { own, byName } = this.providers;
    const [prefix = '', named] = [...byName].findLast(([each]) => name.startsWith(`${each}/`)) ?? [];
    if (named) return name === `${prefix}/` ? undefined : modelOn(named, name.slice(prefix.length + 1), by);

    const found = this.findBare(name, by);
    const isSetUp = found && (found.provider.standing === 'gateway' || found.provider.owns?.(found.id));
    const isForGateway = !isSetUp && !sizeOf(name) && !isLocalName(name);
    if (own && isForGateway && !(found && by === 'user')) {
      return modelOn(own, isPlainId(name) ? name : respell(name), by);
    }
    return found ?? (isForGateway && isPlainId(name) ? this.findAtGateway(name, by) : undefined);
  }

  isAliased(name: string): boolean {
    return this.applyAliases(name) !== name;
  }

  private findBare(name: string, writer: Writer): Model | undefined {
    const { chosen } = this;
    for (const provider of this.candidatesFor(name)) {
      const id = idOn(provider, name, writer, provider === chosen?.provider ? chosen.id : undefined);
      if (id) return modelOf(provider, id);
    }
    return undefined;
  }

  private *candidatesFor(name: string): Iterable<Provider> {
    if (this.chosen) yield this.chosen.provider;
    const open = this.all.filter((provider) => !provider.onlyByName);
    for (const provider of open) {
      if (this.providers.binding.has(provider) || provider.missing?.() === undefined) yield provider;
    }
    // An id that only a provider without a key knows: naming that provider lets the error say which key to set.
    if (!sizeOf(name)) yield* open;
  }

  /** A gateway's ids are in no catalogue, and a vendor at another address may be one. Only asking can tell. */
  private findAtGateway(name: string, writer: Writer): Model | undefined {
    const { provider } = this.chosen ?? this.findDefault() ?? {};
    if (!provider || provider.resolve?.('small') === provider.resolve?.('large')) return undefined;
    const isBareId = !name.includes('/') && ['moved', 'gateway'].includes(provider.standing ?? '');
    return (writer === 'user' ? provider.standing === 'gateway' : isBareId) ? modelOf(provider, name) : undefined;
  }

  private applyAliases(name: string, seen: readonly string[] = []): string {
    const unused = Object.entries(this.settings.models ?? {}).filter(([key]) => !seen.includes(key));
    const spellings = [name.toLowerCase(), respell(name)];
    const entry =
      unused.find(([key]) => spellings.includes(key.toLowerCase())) ??
      unused.find(([key]) => spellings.some((each) => matchesWildcard(key.toLowerCase(), each)));
    return entry ? this.applyAliases(entry[1], [...seen, entry[0]]) : name;
  }
}

export function modelOf(provider: Provider, id: string): Model {
  return { provider, id, name: `${provider.name}/${id}` };
}

function modelOn(provider: Provider, name: string, writer: Writer): Model {
  return modelOf(provider, idOn(provider, name, writer) ?? name);
}

/** A gateway may want the very spelling that its vendor would refuse. */
function idOn(provider: Provider, name: string, writer: Writer, selected?: string): string | undefined {
  const { standing } = provider;
  const isLiteral = standing === 'gateway' || (standing === 'moved' && writer === 'user');
  const spellings = provider.owns?.(name) || (isLiteral && isPlainId(name)) ? [name, respell(name)] : [respell(name)];
  return [...spellings, name].map((each) => provider.resolve?.(each, selected)).find(Boolean);
}
