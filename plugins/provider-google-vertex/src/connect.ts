import type { Environment } from '@troupejs/core';
import { firstSet, isSwitchedOn, noCredentials, unpackForCloud } from '@troupejs/kit/ai-sdk';
import type { Call, AnyExchange, Outgoing } from '@troupejs/kit/ai-sdk';
import type { GoogleAuth } from 'google-auth-library';
import { CLAUDE, CREDENTIAL_ADVICE, GEMINI } from './account.ts';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';

/** Each keeps its token until that expires. */
const chains = new WeakMap<Environment['env'], GoogleAuth>();

export async function connect(call: Call): Promise<AnyExchange> {
  const { connection, env } = call;
  const account = call.request.model.provider.name.endsWith('-anthropic') ? CLAUDE : GEMINI;
  const project = account.project(env);
  const root = (connection.baseURL ?? '').replace(/(\/v1(beta1)?)?\/*$/, (_, version = '/v1') => version);
  const place = project ? `/projects/${encodeURIComponent(project)}/locations/${account.location(env)}` : '';
  const baseURL = `${root}${place}/publishers/${account.publisher}`;
  const headers = { ...(connection.apiKey ? {} : await credentialsFor(call, project)), ...connection.headers };
  const exchange = await call.passOn({ connection: { ...connection, baseURL, headers } });
  if (account === GEMINI) return { ...exchange, outgoing: withoutCallIds };
  const url = new URL(`${baseURL}/models/${encodeURIComponent(call.id).replace('%40', '@')}:streamRawPredict`);
  return { ...exchange, outgoing: (request) => ({ ...inEnvelope(request), url }) };
}

function inEnvelope(request: Outgoing): Omit<Outgoing, 'url'> {
  const { headers, fields, betas } = unpackForCloud(request);
  return {
    headers: betas.length > 0 ? { ...headers, 'anthropic-beta': betas.join() } : headers,
    body: JSON.stringify({ ...fields, anthropic_version: 'vertex-2023-10-16' }),
  };
}

/** Unlike Google's own service, Vertex refuses an id on a call or a result. */
function withoutCallIds(request: Outgoing): Outgoing {
  type Part = Partial<Record<'functionCall' | 'functionResponse', { id?: string }>>;
  const body = JSON.parse(request.body) as { contents: { parts: Part[] }[] };
  for (const part of body.contents.flatMap(({ parts }) => parts))
    delete (part.functionCall ?? part.functionResponse)?.id;
  return { ...request, body: JSON.stringify(body) };
}

async function credentialsFor(
  { env, keepSecret }: Call,
  projectId: string | undefined,
): Promise<Record<string, string>> {
  if (isSwitchedOn(env.CLAUDE_CODE_SKIP_VERTEX_AUTH)) {
    return { authorization: `Bearer ${firstSet(env, 'ANTHROPIC_AUTH_TOKEN') ?? ''}` };
  }
  const { GoogleAuth } = await import('google-auth-library');
  const keyFilename = firstSet(env, 'GOOGLE_APPLICATION_CREDENTIALS');
  const chain = chains.get(env) ?? new GoogleAuth({ scopes: SCOPE, projectId, keyFilename });
  chains.set(env, chain);
  try {
    const headers = Object.fromEntries(await chain.getRequestHeaders());
    keepSecret(headers.authorization?.replace('Bearer ', '') ?? '');
    return headers;
  } catch (error) {
    chains.delete(env);
    throw noCredentials('Google Cloud', error, CREDENTIAL_ADVICE);
  }
}
