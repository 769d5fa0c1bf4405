import type { Environment, Provider, Services } from '@troupejs/core';
import type { ProviderSettings, Route } from '../contracts/index.ts';
import { isLoopback } from '../http/proxy.ts';
import { secretsAmong } from '../models/route-secrets.ts';
import { Keys } from './keys.ts';
import { ModelTable } from './model-table.ts';
import type { Endpoint, Protocol } from './protocol.ts';
import { protocolNamed } from './protocols.ts';

/** An endpoint as the user has set it up. Troupe's configuration beats a route, which beats the shell's variables. */
export class Service {
  readonly name: string;
  readonly settings: ProviderSettings;
  readonly env: Environment['env'];
  readonly keys: Keys;
  readonly models: ModelTable;
  /** The protocol that goes over the wire, which a cloud borrows from a vendor. */
  readonly spoken: Protocol;
  readonly headers: Readonly<Record<string, string>>;
  /** Credentials that its protocol has found by itself. */
  readonly found = new Set<string>();
  private readonly inHeaders: readonly string[];
  private readonly isBuiltIn: boolean;

  constructor(
    readonly protocol: Protocol,
    readonly endpoint: Endpoint,
    readonly services: Services,
    readonly route?: Route,
  ) {
    const { env, settings } = services.environment;
    this.name = endpoint.name;
    this.settings = settings.providers?.[endpoint.name] ?? {};
    this.env = route?.env ? { ...env, ...route.env } : env;
    this.headers = headersOf(this.env[endpoint.headersVariable ?? ''], { ...route?.headers, ...this.settings.headers });
    this.inHeaders = secretsAmong(this.headers);
    this.isBuiltIn = protocol.endpoints.includes(endpoint);
    this.spoken = endpoint.like ? protocolNamed(endpoint.like, services) : protocol;
    const { sizes, recognise, modelVariables, catalogues } = (endpoint.like && this.spoken.endpoints[0]) || endpoint;
    const withModels = { sizes, recognise, modelVariables, catalogues, ...endpoint };
    this.keys = new Keys(endpoint, this.settings, route, this.env, services);
    this.models = new ModelTable([this.spoken, protocol], withModels, this.settings, route, this.env);
  }

  get baseUrl(): string | undefined {
    return this.changedAddress ?? this.endpoint.baseUrl ?? this.endpoint.address?.(this.env);
  }

  /** Where the user changes the address. */
  get baseUrlSource(): string {
    const { route, endpoint, settings } = this;
    const { baseUrlVariable = '' } = endpoint;
    if (settings.baseUrl || !this.changedAddress) return `"providers.${this.name}.baseUrl"`;
    if (route?.baseUrl) return `the address in ${route.source}`;
    return route?.env?.[baseUrlVariable] ? `${baseUrlVariable} in ${route.source}` : baseUrlVariable;
  }

  /** Its keys that are in no variable of their own. */
  get secrets(): string[] {
    return [...this.inHeaders, ...(this.keys.helper?.issued ?? []), ...this.found];
  }

  get standing(): Provider['standing'] {
    if (this.endpoint.isLocal) return 'local';
    if (this.isBuiltIn) return this.route?.isGateway ? 'gateway' : this.changedAddress ? 'moved' : 'vendor';
    const isKeyless = !this.keys.isNamed && !this.endpoint.credentialAdvice;
    return isKeyless && isLoopback(URL.parse(this.baseUrl ?? '')?.hostname ?? '') ? 'local' : 'gateway';
  }

  missing(): string | undefined {
    const { baseUrl, endpoint, route } = this;
    const given = { hasAddress: this.changedAddress !== undefined, hasKey: this.keys.hasKey };
    const problem = route?.problem ?? endpoint.missing?.(this.env, given);
    if (problem) return problem;
    const isUsable = baseUrl === undefined ? this.isBuiltIn : isPlainAddress(baseUrl);
    if (!isUsable) return `Set ${this.baseUrlSource} to an http or https address, with no password in it.`;
    if (!Object.entries(this.headers).every(isHeader)) {
      const places = [endpoint.headersVariable, route?.source, `"providers.${this.name}.headers"`].filter(Boolean);
      return `One of its headers is not "Name: value" on one line. Correct it in ${places.join(' or ')}.`;
    }
    return this.keys.missing(given.hasAddress);
  }

  private get changedAddress(): string | undefined {
    const given = [this.settings.baseUrl, this.route?.baseUrl, this.env[this.endpoint.baseUrlVariable ?? '']];
    return given.map((address) => address?.trim()).find(Boolean);
  }
}

function isPlainAddress(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

/** `lines` has one `Name: value` a line. */
function headersOf(lines = '', more: Readonly<Record<string, string>>): Record<string, string> {
  const listed = (lines.match(/\S.*/g) ?? []).map((line) => /^([^:]*):(.*)$/.exec(line)?.slice(1) ?? []);
  const all = [...listed, ...Object.entries(more)];
  return Object.fromEntries(all.map(([name = '', value = '']) => [name.trim().toLowerCase(), value.trim()]));
}

function isHeader([name, value]: [string, string]): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~\x80-\xff]*$/.test(value);
}
