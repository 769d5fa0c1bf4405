import type { Environment } from '@troupejs/core';
import type { ModelSettings, ProviderSettings, Route } from '../contracts/index.ts';
import { sizeOf } from '../models/sizes.ts';
import { undecorated } from '../models/spelling.ts';
import { catalogueOf } from './catalogue.ts';
import { factsOf, namesOf } from './facts.ts';
import type { Endpoint, ModelFacts, Protocol } from './protocol.ts';

/** The models of one service: which id a name means, and what is known of each id. */
export class ModelTable {
  private readonly facts = new Map<string, ModelFacts>();
  /** What the user's variables put in place of an alias, or of `default`. */
  private readonly overrides: ReadonlyMap<string, string>;
  /** Troupe's configuration over a route's, by id. */
  private readonly declared: Readonly<Record<string, ModelSettings>>;

  constructor(
    private readonly protocols: readonly Protocol[],
    private readonly endpoint: Endpoint,
    settings: ProviderSettings,
    private readonly route: Route | undefined,
    private readonly env: Environment['env'],
  ) {
    const variables = Object.entries(endpoint.modelVariables ?? {});
    const given = variables.map(([alias, variable]) => [alias, undecorated(env[variable] ?? '')] as const);
    this.overrides = new Map(given.filter(([, id]) => id));
    const routed = Object.entries(route?.models ?? {}).map(([name, { id = name, ...facts }]) => [id, facts]);
    this.declared = { ...Object.fromEntries(routed), ...settings.models };
  }

  get defaultModel(): string | undefined {
    return this.overrides.get('default') ?? this.route?.defaultModel;
  }

  owns(id: string): boolean {
    return this.ownIds.includes(id) && !sizeOf(id);
  }

  resolve(name: string, selected?: string): string | undefined {
    const { endpoint, overrides } = this;
    const size = sizeOf(name);
    const overridden = size && (overrides.get(name.toLowerCase()) ?? overrides.get(size));
    if (overridden) return overridden;
    if (Object.hasOwn(this.declared, name) || this.owns(name)) return name;
    const known = endpoint.recognise?.(name) ?? (size && endpoint.sizes?.[size]);
    const renamed = this.route?.models?.[known ?? name]?.id;
    if (renamed ?? known) return renamed ?? (known && (endpoint.localise?.(known, this.env) ?? known));
    const [only, ...others] = this.ownIds;
    return size && (selected ?? this.defaultModel ?? (others.length === 0 ? only : undefined));
  }

  list(): Record<string, ModelSettings> {
    const [catalogue] = this.endpoint.catalogues ?? [];
    const ids = [...this.ownIds.filter((id) => !sizeOf(id)), ...Object.keys(catalogue ? catalogueOf(catalogue) : {})];
    return Object.fromEntries(
      ids.map((id) => {
        const facts = this.factsOf(id);
        return [id, { ...facts, maxOutput: facts.maxOutput ?? facts.outputLimit }];
      }),
    );
  }

  /** The protocol's guess by family, then the catalogue, then whatever the user says. */
  factsOf(id: string): ModelFacts {
    const facts = this.facts.get(id) ?? {
      ...this.limitsOfAlias(id),
      ...factsOf(id, [...this.protocols.map(({ models }) => models), this.endpoint.models]),
      ...this.catalogued(id),
      ...factsOf(id, [this.declared]),
    };
    this.facts.set(id, facts);
    return facts;
  }

  private catalogued(id: string): ModelFacts {
    const entries = (this.endpoint.catalogues ?? []).map(catalogueOf).map((catalogue) => entryFor(id, catalogue));
    return Object.assign({}, ...entries.toReversed()) as ModelFacts;
  }

  /** A gateway's id is in no catalogue, and gets the limits of the model that it stands for. */
  private limitsOfAlias(id: string): ModelFacts {
    const [alias] = [...this.overrides].find(([, each]) => each === id) ?? [];
    const [renamed] = Object.entries(this.route?.models ?? {}).find(([, model]) => model.id === id) ?? [];
    const original = alias ? this.endpoint.sizes?.[sizeOf(alias) ?? 'medium'] : renamed;
    const { contextWindow, outputLimit } = original ? this.catalogued(original) : ({} as ModelFacts);
    return { contextWindow, outputLimit };
  }

  private get ownIds(): string[] {
    return [...new Set([...Object.keys(this.declared), ...this.overrides.values()])].filter((id) => !id.includes('*'));
  }
}

function entryFor(id: string, catalogue: Readonly<Record<string, ModelFacts>>): ModelFacts | undefined {
  return catalogue[namesOf(id).find((name) => Object.hasOwn(catalogue, name)) ?? ''];
}
