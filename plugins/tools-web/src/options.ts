import { objectSchema } from '@troupejs/kit/tools';

export const SEARCH_SERVICES = ['searxng', 'brave', 'tavily'] as const;
export type SearchService = (typeof SEARCH_SERVICES)[number];

export interface WebOptions {
  /** Each is one `host:port` that may be fetched although its address is not a public one. */
  readonly allowPrivate?: readonly string[];
  /** Omitted: the first service that is set up, else the search of the run's own provider. */
  readonly search?: SearchService | 'provider';
  /** Another address for the service that `search` names. */
  readonly searchUrl?: string;
}

export const optionsSchema = {
  ...objectSchema(
    {},
    {
      allowPrivate: { type: 'array', items: { type: 'string', pattern: '^[^/*@\\s]+:\\d+$' } },
      search: { enum: [...SEARCH_SERVICES, 'provider'] },
      searchUrl: { type: 'string', pattern: '^https?://' },
    },
  ),
  dependentRequired: { searchUrl: ['search'] },
};
