import type { Environment } from '@troupejs/core';
import { firstSet, isSwitchedOn, noCredentials, type Call, type Outgoing } from '@troupejs/kit/ai-sdk';
import { AwsV4Signer } from 'aws4fetch';
import { CREDENTIAL_ADVICE, regionIn } from './account.ts';

interface Credentials {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
}

/** A chain keeps its credentials until they expire. */
const chains = new WeakMap<Environment['env'], () => Promise<Credentials>>();

/** Adds Bedrock's API key if there is one, and otherwise a signature, unless a gateway signs. */
export async function authorise(request: Outgoing, { connection, env, keepSecret }: Call): Promise<Outgoing> {
  const { authorization: _placeholder, ...others } = request.headers;
  const withToken = (token: string | undefined): Outgoing => {
    const authorization = connection.headers.authorization ?? (token && `Bearer ${token}`);
    return { ...request, headers: { ...others, ...(authorization && { authorization }) } };
  };
  if (connection.apiKey) return withToken(connection.apiKey);
  if (isSwitchedOn(env.CLAUDE_CODE_SKIP_BEDROCK_AUTH)) return withToken(firstSet(env, 'ANTHROPIC_AUTH_TOKEN'));

  const { accessKeyId, secretAccessKey, sessionToken } = await credentialsIn(env);
  for (const secret of [secretAccessKey, sessionToken]) if (secret) keepSecret(secret);
  const signed = await new AwsV4Signer({
    accessKeyId,
    secretAccessKey,
    sessionToken,
    service: 'bedrock',
    region: regionIn(env) ?? 'us-east-1',
    method: 'POST',
    url: request.url.href,
    headers: others,
    body: request.body,
  }).sign();
  return { ...request, headers: Object.fromEntries(signed.headers) };
}

/** The chain reads only the process's own variables, so those that a settings file may give are handed to it. */
async function credentialsIn(env: Environment['env']): Promise<Credentials> {
  const [profile, accessKeyId, secretAccessKey, sessionToken] = [
    'PROFILE',
    'ACCESS_KEY_ID',
    'SECRET_ACCESS_KEY',
    'SESSION_TOKEN',
  ].map((name) => firstSet(env, `AWS_${name}`));
  if (!profile && accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken };
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  const files = { filepath: env.AWS_SHARED_CREDENTIALS_FILE, configFilepath: env.AWS_CONFIG_FILE };
  const chain =
    chains.get(env) ??
    defaultProvider({ profile, ...files, parentClientConfig: { region: async () => regionIn(env) ?? 'us-east-1' } });
  chains.set(env, chain);
  return chain().catch((error: unknown) => {
    throw noCredentials('AWS', error, CREDENTIAL_ADVICE);
  });
}
