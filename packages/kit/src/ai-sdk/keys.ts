import type { Environment, Services } from '@troupejs/core';
import { keyStoreSlot, type ProviderSettings, type Route } from '../contracts/index.ts';
import { KeyHelper } from './key-helper.ts';
import type { Endpoint } from './protocol.ts';

export interface Credentials {
  readonly apiKey: string | undefined;
  /** For a service that takes a bearer token beside its key, or in place of it. */
  readonly token: string | undefined;
}

/** Where one service's key comes from: Troupe's configuration, a route, the environment or the key store. */
export class Keys {
  readonly helper: KeyHelper | undefined;
  /** The user has said which key to use, so the endpoint's own variables do not count. */
  readonly isNamed: boolean;
  private readonly route: Route | undefined;
  private readonly variables: readonly string[];
  private readonly tokenVariable: string | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    { apiKeyEnv }: ProviderSettings,
    route: Route | undefined,
    private readonly env: Environment['env'],
    private readonly services: Services,
  ) {
    this.route = apiKeyEnv ? undefined : route;
    const named = apiKeyEnv ?? route?.apiKeyEnv;
    this.isNamed = Boolean(named ?? route?.apiKey);
    this.variables = named ? [named] : this.isNamed ? [] : (endpoint.keyVariables ?? []);
    this.tokenVariable = this.isNamed ? undefined : endpoint.tokenVariable;
    const { projectRoot } = services.environment;
    this.helper = this.route?.keyHelper && new KeyHelper(this.route.keyHelper, { projectRoot, env });
  }

  /** The variable that holds the key or, failing that, the token. */
  get variable(): string | undefined {
    return this.allVariables.find((name) => this.read(name));
  }

  get hasKey(): boolean {
    return this.atHand().apiKey !== undefined;
  }

  /** A helper's key fills whichever of the two no variable fills. */
  async credentials(signal: AbortSignal): Promise<Credentials> {
    const { apiKey, token } = this.atHand();
    const helped = apiKey && token ? undefined : await this.helper?.key(signal);
    return { apiKey: apiKey ?? helped, token: token ?? helped };
  }

  /** How the user supplies a key, or replaces the one in use. */
  get advice(): string {
    const { route, endpoint } = this;
    if (route?.keyHelper) return `Check the key that the key helper in ${route.keyHelper.source} prints.`;
    if (route?.apiKey) return `Check the key in ${route.source}.`;
    const inUse = this.allVariables.filter((name) => this.read(name));
    const place = route && inUse.some((name) => route.env?.[name]) ? `, under "env" in ${route.source}` : '';
    if (inUse.length > 0) return `Check the key in ${inUse.join(' and ')}${place}.`;
    if (endpoint.credentialAdvice && !this.isNamed) return endpoint.credentialAdvice;
    const variable = this.allVariables.join(' or ') || `"providers.${endpoint.name}.apiKeyEnv"`;
    const login = this.services.find(keyStoreSlot) ? `, or run "troupe auth login ${endpoint.name}"` : '';
    return `Set ${variable}${login}.`;
  }

  missing(isMoved: boolean): string | undefined {
    const { credentialAdvice, keyIsOnlyForVendor } = this.endpoint;
    const isOptional = !this.isNamed && (credentialAdvice !== undefined || (isMoved && keyIsOnlyForVendor));
    const keys = Object.values(this.atHand()).filter((key) => key !== undefined);
    const isNeeded = this.variables.length > 0 && !this.helper && !isOptional;
    if (keys.length === 0) return isNeeded ? this.advice : undefined;
    const isSound = keys.every((key) => /^[ -~]+$/.test(key));
    return isSound ? undefined : `Its key holds a character that no key has. ${this.advice}`;
  }

  /** A personal key from the store is never sent beside a gateway's own. */
  private atHand(): Record<keyof Credentials, string | undefined> {
    const token = this.read(this.tokenVariable);
    const given = this.variables.map((name) => this.read(name)).find(Boolean) ?? this.route?.apiKey;
    const stored =
      given || token || this.helper ? undefined : this.services.find(keyStoreSlot)?.get(this.endpoint.name);
    return { apiKey: given ?? stored, token };
  }

  private get allVariables(): readonly string[] {
    return [...this.variables, ...(this.tokenVariable ? [this.tokenVariable] : [])];
  }

  private read(variable = ''): string | undefined {
    return this.env[variable]?.trim() || undefined;
  }
}
