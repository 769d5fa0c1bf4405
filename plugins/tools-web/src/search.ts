import { messageOf, type Run } from '@troupejs/core';
import { maskSecrets, type WebSearchQuery } from '@troupejs/kit/contracts';
import { createFetch } from '@troupejs/kit/http';
import { oneLine } from '@troupejs/kit/text';
import { MOST_RESULTS, PROTOCOLS, type Hit } from './search-protocols.ts';
import type { Account } from './search-tool.ts';
import { withDeadline } from './with-deadline.ts';

const TIMEOUT_MS = 30_000;
const MAX_BYTES = 3 * 1024 * 1024;

export async function search(account: Account, query: WebSearchQuery, run: Run): Promise<string> {
  const hits = await ask(account, query, run).catch((error: unknown) => {
    throw new Error(`The search through ${account.service} failed: ${messageOf(error)}`, { cause: error });
  });
  // Not every engine obeys the operators in a query.
  const { allowed_domains: allowed = [], blocked_domains: blocked = [] } = query;
  const kept = hits.filter(({ url }) => (allowed.length === 0 || isAt(url, allowed)) && !isAt(url, blocked));
  return kept.slice(0, MOST_RESULTS).map(describe).join('\n\n') || 'No results.';
}

function ask({ service, url, key = '' }: Account, query: WebSearchQuery, run: Run): Promise<readonly Hit[]> {
  const protocol = PROTOCOLS[service];
  const fetch = createFetch({ env: run.services.environment.env, maxBytes: MAX_BYTES });
  return withDeadline(new URL(url).host, TIMEOUT_MS, run, async (signal) => {
    const { path, init } = protocol.request(query, key);
    const response = await fetch(url.replace(/\/(search\/?)?$/, '') + path, { ...init, signal });
    const body = await response.text();
    if (response.ok) return protocol.hits(JSON.parse(body));
    const detail = protocol.advice[response.status] ?? oneLine(maskSecrets(run.services, body), 300);
    throw new Error(`it answered ${response.status}. ${detail}`);
  });
}

function isAt(url: string, domains: readonly string[]): boolean {
  const host = `.${URL.parse(url)?.hostname}`;
  return domains.some((domain) =>
    host.endsWith(`.${domain.toLowerCase().replace(/^(https?:\/\/)?(\*\.)?|\/.*$/g, '')}`),
  );
}

function describe({ title, url, content }: Hit): string {
  return [oneLine(title ?? '', 200), oneLine(url, 2000), oneLine(content ?? '', 600)].filter(Boolean).join('\n');
}
