import type { Environment } from '@troupejs/core';
import { firstSet, isSwitchedOn, noCredentials, type Call, type AnyExchange } from '@troupejs/kit/ai-sdk';
import { credentialAdvice, FOUNDRY_KEY, OPENAI_KEYS } from './advice.ts';

const SCOPE = 'https://cognitiveservices.azure.com/.default';

/** Each keeps its token until that expires. */
const chains = new WeakMap<Environment['env'], () => Promise<string>>();

export async function connect(call: Call): Promise<AnyExchange> {
  const { connection, env } = call;
  const { apiKey, baseURL = '' } = connection;
  if (call.request.model.provider.name === 'azure-foundry') {
    if (apiKey) return call.passOn();
    const isSkipped = isSwitchedOn(env.CLAUDE_CODE_SKIP_FOUNDRY_AUTH);
    return call.passOn({
      token: isSkipped ? firstSet(env, 'ANTHROPIC_AUTH_TOKEN') : await tokenFor(call, FOUNDRY_KEY),
    });
  }
  return call.passOn({
    connection: {
      ...connection,
      // The portal shows a resource's address without the path.
      baseURL: baseURL.replace(/^(https?:\/\/[^/]+)(\/openai)?\/*$/, '$1/openai/v1'),
      apiKey: apiKey ? '' : await tokenFor(call, OPENAI_KEYS[0]),
      headers: { 'api-key': apiKey, ...connection.headers },
    },
  });
}

async function tokenFor({ env, keepSecret }: Call, keyVariable: string): Promise<string> {
  const { ClientSecretCredential, DefaultAzureCredential, getBearerTokenProvider } = await import('@azure/identity');
  // The chain reads only the process's own variables, and a settings file may give these.
  const [tenantId, clientId, secret] = ['TENANT_ID', 'CLIENT_ID', 'CLIENT_SECRET'].map((name) =>
    firstSet(env, `AZURE_${name}`),
  );
  try {
    const chain =
      chains.get(env) ??
      getBearerTokenProvider(
        tenantId && clientId && secret
          ? new ClientSecretCredential(tenantId, clientId, secret)
          : new DefaultAzureCredential({ tenantId }),
        SCOPE,
      );
    chains.set(env, chain);
    const token = await chain();
    keepSecret(token);
    return token;
  } catch (error) {
    throw noCredentials('Azure', error, credentialAdvice(keyVariable));
  }
}
