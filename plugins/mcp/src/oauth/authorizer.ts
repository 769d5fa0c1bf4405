import { randomUUID } from 'node:crypto';
import { auth, type OAuthClientProvider, type OAuthDiscoveryState } from '@modelcontextprotocol/sdk/client/auth.js';
import { messageOf, type Environment } from '@troupejs/core';
import type { McpTransport } from '@troupejs/kit/contracts';
import { createFetch } from '@troupejs/kit/http';
import type { Credentials, Login } from '../credentials.ts';
import { machineLogin } from './machine-login.ts';

export type Remote = Exclude<McpTransport, { type: 'stdio' }>;

/** Sends the user to the login page, and gives the query that they come back with. */
export interface Browser {
  readonly redirectUrl: string;
  visit(page: URL, state: string): Promise<URLSearchParams>;
}

interface Surroundings {
  readonly environment: Environment;
  readonly credentials: Credentials;
  readonly signal: AbortSignal;
}

/** What a server says when it turns a request away. */
interface Challenge {
  readonly scope?: string;
  readonly resourceMetadataUrl?: URL;
}

const REQUEST_MS = 30_000;
const LARGEST_REPLY = 1024 * 1024;

/** OAuth for one server. */
export class Authorizer {
  private renewal: Promise<boolean> | undefined;
  private readonly machine: OAuthClientProvider | undefined;
  private machineToken: string | undefined;

  constructor(
    private readonly remote: Remote,
    private readonly around: Surroundings,
  ) {
    this.machine = machineLogin(remote.oauth || {});
  }

  get isMachine(): boolean {
    return this.machine !== undefined;
  }

  get accessToken(): string | undefined {
    return this.machine ? this.machineToken : this.stored.tokens?.access_token;
  }

  /** Whether there is now a token other than the refused one. A refresh token may work only once, so calls share one renewal. */
  async renew(refused: string | undefined, challenge: Challenge): Promise<boolean> {
    const { accessToken, machine } = this;
    if (accessToken !== refused) return accessToken !== undefined;
    if (!machine && !this.stored.tokens?.refresh_token) return false;
    const renew = (): Promise<boolean> =>
      machine
        ? this.logInAsMachine(machine, challenge)
        : this.authorize(this.providerFor(this.stored, 'http://127.0.0.1/callback')).catch(() => false);
    return (this.renewal ??= renew().finally(() => (this.renewal = undefined)));
  }

  /** A later login asks for these rights as well as those asked for before. */
  remember({ scope, resourceMetadataUrl }: Challenge): Promise<void> {
    const { challenge, tokens } = this.stored;
    const scopes = scope && [tokens?.scope ?? challenge?.scope, scope].flatMap((each) => each?.split(' ') ?? []);
    const wanted = scopes ? [...new Set(scopes)].join(' ') : challenge?.scope;
    const found = resourceMetadataUrl?.href ?? challenge?.resourceMetadataUrl;
    return this.around.credentials.update(this.remote.url, {
      challenge: { scope: wanted, resourceMetadataUrl: found },
    });
  }

  /** Starts afresh, since a registered client is tied to the port of the login that made it. */
  async logIn(browser: Browser): Promise<void> {
    const state = randomUUID();
    let page: URL | undefined;
    let discovery: OAuthDiscoveryState | undefined;
    const provider: OAuthClientProvider = {
      ...this.providerFor({}, browser.redirectUrl),
      state: () => state,
      redirectToAuthorization: (url) => void (page = url),
      saveDiscoveryState: (found) => void (discovery = found),
      discoveryState: () => discovery,
    };
    await this.authorize(provider);
    if (!page) throw new Error('It has no login page.');
    const answer = await browser.visit(this.checked(page), state);
    const metadata: { issuer?: string; authorization_response_iss_parameter_supported?: unknown } =
      discovery?.authorizationServerMetadata ?? {};
    const issuer = metadata.issuer ?? discovery?.authorizationServerUrl;
    if (
      (answer.has('iss') || metadata.authorization_response_iss_parameter_supported) &&
      answer.get('iss') !== issuer
    ) {
      throw new Error(`The answer did not come from ${issuer}.`);
    }
    const code = answer.get('code');
    if (!code)
      throw new Error(
        `It was refused: ${answer.get('error_description') ?? answer.get('error') ?? 'no code came back'}.`,
      );
    await this.authorize(provider, code);
  }

  private get stored(): Login {
    return this.around.credentials.login(this.remote.url);
  }

  private async logInAsMachine(machine: OAuthClientProvider, challenge: Challenge): Promise<boolean> {
    await this.authorize(machine, undefined, challenge).catch((error: unknown) => {
      throw new Error(`Its login with client credentials failed: ${messageOf(error) || String(error)}`, {
        cause: error,
      });
    });
    this.machineToken = (await machine.tokens())?.access_token;
    if (this.machineToken) this.around.credentials.secrets.add(this.machineToken);
    return true;
  }

  private async authorize(
    provider: OAuthClientProvider,
    authorizationCode?: string,
    challenge?: Challenge,
  ): Promise<boolean> {
    const { environment, signal } = this.around;
    const { scope, resourceMetadataUrl } = challenge ?? this.stored.challenge ?? {};
    const send = createFetch({ env: environment.env, maxBytes: LARGEST_REPLY });
    const result = await auth(provider, {
      serverUrl: this.remote.url,
      authorizationCode,
      scope: (this.remote.oauth || undefined)?.scope ?? scope,
      resourceMetadataUrl: resourceMetadataUrl === undefined ? undefined : new URL(resourceMetadataUrl),
      fetchFn: async (url, init) =>
        send(this.checked(new URL(url)), {
          ...init,
          signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]),
        }),
    });
    return result === 'AUTHORIZED';
  }

  /** The server chooses these addresses, and may not lead from https to anything less. */
  private checked(url: URL): URL {
    if (url.protocol === 'https:' || url.protocol === new URL(this.remote.url).protocol) return url;
    throw new Error(`It names a login service that is not on https (${url.protocol}//${url.host}).`);
  }

  /** Nothing is stored until there are tokens, so a login that fails leaves the one before it as it was. */
  private providerFor({ client: registered, tokens }: Login, redirectUrl: string): OAuthClientProvider {
    const { clientId, clientSecret, clientMetadataUrl } = this.remote.oauth || {};
    let client = registered ?? (clientId ? { client_id: clientId, client_secret: clientSecret } : undefined);
    let verifier = '';
    return {
      redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Troupe',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      clientInformation: () => client,
      saveClientInformation: (given) => void (client = given),
      tokens: () => tokens,
      saveTokens: (given) => this.around.credentials.update(this.remote.url, { client, tokens: given }),
      saveCodeVerifier: (given) => void (verifier = given),
      codeVerifier: () => verifier,
      redirectToAuthorization: () => undefined,
    };
  }
}
