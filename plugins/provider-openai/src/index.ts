import { providerPlugin } from '@troupejs/kit/ai-sdk';
import { MODELS } from './models.ts';

export default providerPlugin({
  name: 'openai',
  endpoints: [
    {
      name: 'openai',
      baseUrl: 'https://api.openai.com/v1',
      baseUrlVariable: 'OPENAI_BASE_URL',
      keyVariables: ['OPENAI_API_KEY'],
      catalogues: ['openai'],
      sizes: { small: 'gpt-6-luna', medium: 'gpt-6.2-sol', large: 'gpt-6.3-astra' },
      recognise: (name) => (/^(gpt-\d|o\d(-|$)|codex-)/.test(name) ? name : undefined),
    },
  ],
  models: MODELS,
  imagesInResults: true,
  reservedOptions: ['store', 'conversation', 'previousResponseId', 'instructions'],
  searchTool: ({ allowed_domains: allowedDomains }) => ({
    id: 'openai.web_search',
    args: allowedDomains?.length ? { filters: { allowedDomains } } : {},
  }),
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
