import type { Tool } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { objectSchema } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';
import type { Network } from './network.ts';
import type { WebOptions } from './options.ts';
import { webUrl } from './web-url.ts';

export function fetchTool({ allowPrivate = [] }: WebOptions, network?: Network): Tool<StandardTools['web_fetch']> {
  return {
    name: 'web_fetch',
    description: descriptions.web_fetch,
    parameters: objectSchema({ url: { type: 'string' } }),
    can: ['network'],
    touches: ({ url }) => [{ type: 'network', target: webUrl(url).href }],
    run: async (input, context) => (await import('./fetch-page.ts')).fetchPage(input, context, allowPrivate, network),
  };
}
