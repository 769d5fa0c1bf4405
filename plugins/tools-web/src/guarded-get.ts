import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { messageOf } from '@troupejs/core';
import { rangeOf } from './addresses.ts';
import { bareHost, type Network } from './network.ts';
import { hostAndPort, webUrl } from './web-url.ts';

const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Guards {
  readonly network: Network;
  readonly allowPrivate: readonly string[];
  readonly signal: AbortSignal;
  permits(url: URL): Promise<boolean>;
}

/** Follows redirects by hand, so that each hop meets the same checks as the first. */
export async function guardedGet(first: URL, guards: Guards): Promise<{ url: URL; response: IncomingMessage }> {
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await connect(url, await checkedAddresses(url, guards), guards);
    const { statusCode = 0, headers } = response;
    if (!REDIRECTS.includes(statusCode) || headers.location === undefined) return { url, response };
    response.destroy();
    url = webUrl(headers.location, url);
    if (!(await guards.permits(url))) {
      throw new Error(`The page redirects to ${url.href}, which this call's permission does not cover.`);
    }
  }
  throw new Error(`${first.href} redirects more than ${MOST_REDIRECTS} times.`);
}

async function checkedAddresses(url: URL, { network, allowPrivate, signal }: Guards): Promise<readonly string[]> {
  const host = bareHost(url);
  const addresses = isIP(host) ? [host] : await resolve(host, network, signal);
  if (allowPrivate.some((entry) => entry.toLowerCase() === hostAndPort(url))) return addresses;
  const range = addresses.map(rangeOf).find((each) => each !== 'public');
  if (range === undefined) return addresses;
  throw new Error(
    `${url.host} is not a public address (${range}), so it was not fetched. The user can add "${hostAndPort(url)}" to "allowPrivate" in the options of the tools-web plugin.`,
  );
}

async function resolve(host: string, network: Network, signal: AbortSignal): Promise<readonly string[]> {
  signal.throwIfAborted();
  // The system's look-up cannot be cancelled, only left behind.
  const abandoned = once(signal, 'abort').then(() => []);
  return Promise.race([network.resolve(host), abandoned]).catch((error: unknown) => {
    throw new Error(`The name ${host} could not be looked up: ${messageOf(error)}`, { cause: error });
  });
}

async function connect(url: URL, addresses: readonly string[], { network, signal }: Guards): Promise<IncomingMessage> {
  let failure: unknown = 'it has no address';
  // IPv4 first, because a machine with half-working IPv6 would hang until the time is up.
  for (const address of addresses.toSorted((a, b) => isIP(a) - isIP(b))) {
    signal.throwIfAborted();
    try {
      return await network.get(url, address, signal);
    } catch (error) {
      failure = error;
    }
  }
  throw new Error(`${url.host} could not be reached: ${messageOf(failure)}`, { cause: failure });
}
