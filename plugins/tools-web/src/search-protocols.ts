import type { WebSearchQuery } from '@troupejs/kit/contracts';
import * as z from 'zod/mini';
import type { SearchService } from './options.ts';

export const MOST_RESULTS = 10;

export interface Hit {
  readonly title?: string | null;
  readonly url: string;
  readonly content?: string | null;
}

interface SearchProtocol {
  request(query: WebSearchQuery, key: string): { readonly path: string; readonly init?: RequestInit };
  /** Throws for a reply of another shape. */
  hits(reply: unknown): Promise<readonly Hit[]>;
  /** What the user can do about an HTTP status. */
  readonly advice: Readonly<Record<number, string>>;
}

const text = z.nullish(z.string());
const results = z.array(z.object({ title: text, url: z.string(), content: text }));
const braveResults = z.array(z.object({ title: text, url: z.string(), description: text }));

const brave: SearchProtocol = {
  request(query, key) {
    const q = withOperators(query);
    if (q.length > 400 || q.split(/\s+/).length > 50)
      throw new Error('Brave takes 400 characters and 50 words. Shorten the query.');
    const path = `/res/v1/web/search?${new URLSearchParams({ q, count: String(MOST_RESULTS) }).toString()}`;
    return { path, init: { headers: { 'x-subscription-token': key, accept: 'application/json' } } };
  },
  async hits(reply) {
    const { web } = z.object({ web: z.optional(z.object({ results: braveResults })) }).parse(reply);
    const { convertHtml } = await import('./html.ts');
    return (web?.results ?? []).map((hit) => ({ ...hit, content: convertHtml(hit.description ?? '', 'text') }));
  },
  advice: { 401: 'Check BRAVE_API_KEY.', 422: 'Check BRAVE_API_KEY.', 429: "The plan's limit is reached for now." },
};

const tavily: SearchProtocol = {
  request({ query, allowed_domains: include_domains, blocked_domains: exclude_domains }, key) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ query, max_results: MOST_RESULTS, include_domains, exclude_domains });
    return { path: '/search', init: { method: 'POST', headers, body } };
  },
  hits: async (reply) => z.object({ results }).parse(reply).results,
  advice: { 401: 'Check TAVILY_API_KEY.', 432: "The plan's limit is reached.", 433: 'The spending limit is reached.' },
};

const searxng: SearchProtocol = {
  request: (query) => ({
    path: `/search?${new URLSearchParams({ q: withOperators(query), format: 'json' }).toString()}`,
  }),
  async hits(reply) {
    const parsed = z.object({ results, unresponsive_engines: z.optional(z.array(z.unknown())) }).parse(reply);
    if (parsed.results.length > 0 || !parsed.unresponsive_engines?.length) return parsed.results;
    throw new Error(`its engines failed: ${parsed.unresponsive_engines.join('; ')}`);
  },
  advice: { 403: 'Add "json" to "search.formats" in the settings.yml of the instance.' },
};

function withOperators({ query, allowed_domains = [], blocked_domains = [] }: WebSearchQuery): string {
  const wanted = allowed_domains.map((domain) => `site:${domain}`).join(' OR ');
  return [query, wanted, ...blocked_domains.map((domain) => `-site:${domain}`)].filter(Boolean).join(' ');
}

export const PROTOCOLS: Readonly<Record<SearchService, SearchProtocol>> = { brave, tavily, searxng };
