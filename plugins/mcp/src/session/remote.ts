import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { TroupeError } from '@troupejs/core';
import { createFetch } from '@troupejs/kit/http';
import { Authorizer, type Remote } from '../oauth/authorizer.ts';
import type { SessionOptions } from './index.ts';
import type { Link } from './peer.ts';

export function remoteLink(type: 'http' | 'sse', remote: Remote, options: SessionOptions): Link {
  const url = URL.parse(remote.url);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('Its "url" is not an http or https address.');
  return { type, url, fetch: fetchFor(remote, options) };
}

/** Adds the entry's headers and the stored token. Left to the SDK, those headers would also go to the login service. */
function fetchFor(remote: Remote, { server, environment, credentials, signal }: SessionOptions): FetchLike {
  const send = createFetch(environment);
  const authorizer = new Authorizer(remote, { environment, credentials, signal });
  const hasOwnKey = Object.keys(remote.headers ?? {}).some((name) => name.toLowerCase() === 'authorization');
  const usesOauth = remote.oauth !== false && !hasOwnKey;
  const sendWith = (token: string | undefined, ...[url, init]: Parameters<FetchLike>): Promise<Response> => {
    if (new URL(url).origin !== new URL(remote.url).origin) throw new Error('It points to another origin.');
    const headers = new Headers(init?.headers);
    const added = { ...remote.headers, ...(token && { authorization: `Bearer ${token}` }) };
    for (const [name, value] of Object.entries(added)) headers.set(name, value);
    return send(url, { ...init, headers });
  };

  return async (url, init) => {
    const token = usesOauth ? authorizer.accessToken : undefined;
    let response = await sendWith(token, url, init);
    if (!usesOauth && response.status === 401) {
      await response.body?.cancel();
      throw new Error('It answered 401, so its "headers" hold no key that it accepts.');
    }
    if (!usesOauth) return response;
    if (response.status === 401 && (await authorizer.renew(token, extractWWWAuthenticateParams(response)))) {
      await response.body?.cancel();
      response = await sendWith(authorizer.accessToken, url, init);
    }
    const challenge = extractWWWAuthenticateParams(response);
    const lacksScope = response.status === 403 && challenge.error === 'insufficient_scope';
    if (response.status !== 401 && !lacksScope) return response;
    await response.body?.cancel();
    if (authorizer.isMachine)
      throw new Error(`It answered ${response.status} to the client's own token, so check its "scope".`);
    await authorizer.remember(challenge);
    const need = lacksScope ? 'a login with more rights' : 'a login';
    throw new TroupeError('mcp-login', `needs ${need}. Run "troupe mcp login ${server.name}".`);
  };
}
