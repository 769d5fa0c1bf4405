import type { Agent } from 'node:http';
import { TroupeError, type Environment } from '@troupejs/core';

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Gives the agent that reaches an address through the user's proxy, or `undefined` for a direct connection. */
export function proxyAgents(env: Environment['env']): (url: URL) => Promise<Agent | undefined> {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const agents = new Map<string, Promise<Agent>>();
  return async (url) => {
    const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
    if (!read(variable) || isLoopback(url.hostname) || isExempt(url, read('NO_PROXY'))) return undefined;
    if (!agents.has(variable)) agents.set(variable, createAgent(variable, read(variable)));
    return agents.get(variable);
  };
}

function isExempt(url: URL, exemptions: string): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const names = [`.${url.hostname}`, `.${url.hostname}:${port}`];
  return exemptions
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || (entry && names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, '.')))));
}

async function createAgent(variable: string, value: string): Promise<Agent> {
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (!proxy || !/^https?:$/.test(proxy.protocol)) {
    throw new TroupeError('bad-proxy', `${variable} is not an http or https address. Correct it, or unset it.`);
  }
  return variable === 'HTTPS_PROXY'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { keepAlive: true })
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { keepAlive: true });
}
