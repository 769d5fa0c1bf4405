import type { Run, Tool } from '@troupejs/core';
import { keyStoreSlot, webSearchSlot, type StandardTools, type WebSearch } from '@troupejs/kit/contracts';
import { objectSchema } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';
import { SEARCH_SERVICES, type SearchService, type WebOptions } from './options.ts';

/** A search service that is ready for use. */
export interface Account {
  readonly service: SearchService;
  readonly url: string;
  readonly key?: string;
}

const SET_UP = {
  searxng: { variable: 'SEARXNG_URL', url: undefined },
  brave: { variable: 'BRAVE_API_KEY', url: 'https://api.search.brave.com' },
  tavily: { variable: 'TAVILY_API_KEY', url: 'https://api.tavily.com' },
};

const domains = { type: 'array', items: { type: 'string' } };

export function searchTool(options: WebOptions): Tool<StandardTools['web_search']> {
  return {
    name: 'web_search',
    description: descriptions.web_search,
    parameters: objectSchema(
      { query: { type: 'string', minLength: 1 } },
      { allowed_domains: domains, blocked_domains: domains },
    ),
    can: ['network'],
    touches(_, run) {
      const backEnd = chooseBackEnd(options, run);
      return [
        { type: 'network', target: 'url' in backEnd ? new URL(backEnd.url).origin : `${backEnd.name} web search` },
      ];
    },
    async run(query, { run }) {
      const backEnd = chooseBackEnd(options, run);
      return 'url' in backEnd ? (await import('./search.ts')).search(backEnd, query, run) : backEnd.search(query, run);
    },
  };
}

function chooseBackEnd({ search, searchUrl }: WebOptions, run: Run): Account | WebSearch {
  const services = SEARCH_SERVICES.filter((service) => (search ?? service) === service);
  const own = (search ?? 'provider') === 'provider' ? run.services.all(webSearchSlot) : [];
  const chosen =
    services.map((service) => accountAt(service, searchUrl, run)).find(Boolean) ?? own.find((each) => each.serves(run));
  if (chosen) return chosen;
  const ways = [
    ...services.map((service) => `set ${SET_UP[service].variable}`),
    ...((search ?? 'provider') === 'provider' ? ['use a model whose provider has its own search'] : []),
  ];
  throw new Error(`Web search is not set up, so do not try again. Tell the user to ${ways.join(', or ')}.`);
}

function accountAt(service: SearchService, ownUrl: string | undefined, { services }: Run): Account | undefined {
  const { variable, url: usual } = SET_UP[service];
  const value = services.environment.env[variable]?.trim();
  if (usual) {
    const key = value || services.find(keyStoreSlot)?.get(service);
    return key ? { service, url: ownUrl ?? usual, key } : undefined;
  }
  const url = ownUrl ?? value;
  if (url && !/^https?:\/\/./.test(url)) throw new Error(`${variable} must start with http:// or https://.`);
  return url ? { service, url } : undefined;
}
