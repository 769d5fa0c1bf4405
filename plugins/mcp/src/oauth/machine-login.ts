import { ClientCredentialsProvider, PrivateKeyJwtProvider } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type { McpOauth } from '@troupejs/kit/contracts';

/** The client credentials grant, which needs no user, if the entry asks for it. Its token is kept only in memory. */
export function machineLogin(oauth: McpOauth): OAuthClientProvider | undefined {
  const { grantType, clientId, clientSecret, privateKey, algorithm = 'RS256', scope, issuer } = oauth;
  if (grantType !== 'client_credentials') return undefined;
  // Without it, the server would choose who is shown the credentials.
  if (!issuer)
    throw new Error('Its "oauth" needs an "issuer": the address of the login service that knows this client.');
  const common = { clientName: 'Troupe', scope, expectedIssuer: issuer };
  if (clientId && privateKey) return new PrivateKeyJwtProvider({ ...common, clientId, privateKey, algorithm });
  if (clientId && clientSecret) return new ClientCredentialsProvider({ ...common, clientId, clientSecret });
  throw new Error('Its "oauth" needs a "clientId", and a "clientSecret" or a "privateKey".');
}
