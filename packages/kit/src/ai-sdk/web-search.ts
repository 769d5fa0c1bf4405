import type { ModelRequest } from '@troupejs/core';
import type { WebSearch, WebSearchQuery } from '../contracts/index.ts';
import { textOf, userMessage } from '../text/messages.ts';

const PURPOSE = 'web-search';
const SYSTEM = 'Search the web for the query. Report briefly what the sources say, and nothing that they do not.';

export function nativeSearch(provider: string): WebSearch {
  return {
    name: provider,
    serves: (run) => run.model.provider.name === provider,
    async search(query, run) {
      // Not every service can filter by site, so the model is told as well.
      const lines = [
        query.query,
        query.allowed_domains?.length && `Use only these sites: ${query.allowed_domains.join(', ')}`,
        query.blocked_domains?.length && `Do not use these sites: ${query.blocked_domains.join(', ')}`,
      ];
      const messages = [userMessage(lines.filter(Boolean).join('\n'))];
      const reply = await run.ask({ purpose: PURPOSE, system: SYSTEM, messages, options: { search: query } });
      return textOf(reply) || 'The search found nothing.';
    },
  };
}

export function searchOf({ purpose, options }: ModelRequest): WebSearchQuery | undefined {
  return purpose === PURPOSE ? (options?.search as WebSearchQuery | undefined) : undefined;
}
