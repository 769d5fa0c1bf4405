import { join } from 'node:path';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { Environment } from '@troupejs/core';
import type { McpTransport } from '@troupejs/kit/contracts';
import { PrivateFile, troupeFolder } from '@troupejs/kit/files';

/** The client and the tokens each carry the issuer that they came from, and the SDK offers them to no other. */
export interface Login {
  readonly client?: OAuthClientInformationMixed;
  readonly tokens?: OAuthTokens;
  /** What the server last asked for, and so what the next login requests. */
  readonly challenge?: { readonly scope?: string; readonly resourceMetadataUrl?: string };
}

const SECRET_NAME = /key|auth|token|secret|password|cookie|credential/i;

/** Stored logins by server address, and every secret of a server that has been in use, for masking. */
export class Credentials {
  readonly secrets = new Set<string>();
  private readonly file: PrivateFile<Login>;

  constructor(environment: Environment) {
    const path = join(troupeFolder('state', environment), 'mcp-logins.json');
    this.file = new PrivateFile(path, (entry) => typeof entry === 'object' && entry !== null);
  }

  login(url: string): Login {
    const login = this.file.current(url) ?? {};
    const { client, tokens } = login;
    for (const secret of [client?.client_secret, tokens?.access_token, tokens?.refresh_token])
      if (secret) this.secrets.add(secret);
    return login;
  }

  update(url: string, changes: Login): Promise<void> {
    return this.file.set(url, { ...this.login(url), ...changes });
  }

  noteSecretsOf(transport: McpTransport): void {
    const named =
      transport.type === 'stdio'
        ? Object.entries(transport.env ?? {})
        : [
            ...Object.entries({ ...transport.headers, ...transport.oauth }),
            ...(URL.parse(transport.url)?.searchParams ?? []),
          ];
    for (const [name, value] of named)
      if (typeof value === 'string' && value && SECRET_NAME.test(name))
        this.secrets.add(value.replace(/^(Bearer|Basic) /, ''));
  }
}
