import type { Services } from '@troupejs/core';
import { keyStoreSlot, type ProviderSettings } from '../contracts/index.ts';
import { sizeOf } from '../models/sizes.ts';
import { factsOf } from './facts.ts';
import type { Endpoint, ModelFacts, Protocol } from './protocol.ts';

/** An endpoint as the user has set it up: its address, its key and its models. */
export class Service {
  readonly name: string;
  readonly settings: ProviderSettings;
  private readonly facts = new Map<string, ModelFacts>();

  constructor(
    readonly protocol: Protocol,
    private readonly endpoint: Endpoint,
    readonly services: Services,
  ) {
    this.name = endpoint.name;
    this.settings = services.environment.settings.providers?.[endpoint.name] ?? {};
  }

  get baseUrl(): string | undefined {
    return this.settings.baseUrl?.trim() ?? this.read(this.endpoint.baseUrlVariable) ?? this.endpoint.baseUrl;
  }

  /** Where the user changes the address. */
  get baseUrlSource(): string {
    const { baseUrlVariable = '' } = this.endpoint;
    return !this.settings.baseUrl && this.read(baseUrlVariable) ? baseUrlVariable : `"providers.${this.name}.baseUrl"`;
  }

  get keyVariable(): string | undefined {
    return this.keyVariables.find((name) => this.read(name));
  }

  get key(): string | undefined {
    return this.read(this.keyVariable) ?? this.services.find(keyStoreSlot)?.get(this.name);
  }

  /** How the user supplies a key, or replaces the one in use. */
  get keyAdvice(): string {
    if (this.keyVariable) return `Check the key in ${this.keyVariable}.`;
    const variable = this.keyVariables.join(' or ') || `"providers.${this.name}.apiKeyEnv"`;
    const login = this.services.find(keyStoreSlot) ? `, or run "troupe auth login ${this.name}"` : '';
    return `Set ${variable}${login}.`;
  }

  missing(): string | undefined {
    const { baseUrl, key } = this;
    const isUsable = baseUrl === undefined ? this.protocol.endpoints.includes(this.endpoint) : isPlainAddress(baseUrl);
    if (!isUsable) return `Set ${this.baseUrlSource} to an http or https address, with no password in it.`;
    if (key === undefined) return this.keyVariables.length > 0 ? this.keyAdvice : undefined;
    return /^[ -~]+$/.test(key) ? undefined : `Its key holds a character that no key has. ${this.keyAdvice}`;
  }

  resolve(name: string, selected?: string): string | undefined {
    const configured = Object.keys(this.settings.models ?? {}).filter((id) => !id.includes('*'));
    const known = configured.includes(name) ? name : this.endpoint.recognise?.(name);
    const size = sizeOf(name);
    if (known || !size) return known;
    return this.endpoint.sizes?.[size] ?? selected ?? (configured.length === 1 ? configured[0] : undefined);
  }

  factsOf(id: string): ModelFacts {
    const facts = this.facts.get(id) ?? factsOf(id, [this.protocol.models, this.settings.models]);
    this.facts.set(id, facts);
    return facts;
  }

  private get keyVariables(): readonly string[] {
    return this.settings.apiKeyEnv ? [this.settings.apiKeyEnv] : (this.endpoint.keyVariables ?? []);
  }

  private read(variable = ''): string | undefined {
    return this.services.environment.env[variable]?.trim() || undefined;
  }
}

function isPlainAddress(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}
