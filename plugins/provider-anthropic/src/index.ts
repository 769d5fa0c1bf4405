import { providerPlugin } from '@troupejs/kit/ai-sdk';
import { MODELS } from './models.ts';

export default providerPlugin({
  name: 'anthropic',
  endpoints: [
    {
      name: 'anthropic',
      baseUrl: 'https://api.anthropic.com',
      baseUrlVariable: 'ANTHROPIC_BASE_URL',
      keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
      sizes: { small: 'claude-haiku-5-5', medium: 'claude-sonnet-5-5', large: 'claude-opus-5-5' },
      recognise: (name) => (name === 'fable' ? 'claude-fable-5-1' : name.startsWith('claude-') ? name : undefined),
    },
  ],
  models: MODELS,
  imagesInResults: true,
  reservedOptions: ['mcpServers', 'container', 'fallbacks'],
  searchTool: ({ allowed_domains: allowed, blocked_domains: blocked }) => ({
    id: 'anthropic.web_search_20250305',
    args: { maxUses: 5, ...(allowed?.length ? { allowedDomains: allowed } : { blockedDomains: blocked }) },
  }),
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
