import { lookup } from 'node:dns/promises';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Environment } from '@troupejs/core';
import { proxyAgents } from '@troupejs/kit/http';

/** The two steps that leave the process, apart, so that what is checked between them is what gets dialled. */
export interface Network {
  resolve(hostname: string): Promise<readonly string[]>;
  /** Sends a GET for the URL to that IP address, with no look-up of its own. */
  get(url: URL, address: string, signal: AbortSignal): Promise<IncomingMessage>;
}

const HEADERS = {
  'user-agent': 'troupe',
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip, br',
};

export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function realNetwork(env: Environment['env']): Network {
  const agentFor = proxyAgents(env);
  return {
    resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
    async get(url, address, signal) {
      const { get } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
      // The name goes into the Host header and the TLS handshake, so the certificate is still checked against it.
      const servername = isIP(bareHost(url)) ? undefined : url.hostname;
      const headers = { ...HEADERS, host: url.host };
      const options = { hostname: address, servername, headers, signal, agent: (await agentFor(url)) ?? false };
      return new Promise((resolve, reject) => get(url, options, resolve).on('error', reject));
    },
  };
}
