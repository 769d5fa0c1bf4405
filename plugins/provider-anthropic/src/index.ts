import { providerPlugin } from '@troupejs/kit/ai-sdk';
import { MODELS } from './models.ts';

export default providerPlugin({
  name: 'anthropic',
  endpoints: [
    {
      name: 'anthropic',
      baseUrl: 'https://api.anthropic.com',
      baseUrlVariable: 'ANTHROPIC_BASE_URL',
      keyVariables: ['ANTHROPIC_API_KEY'],
      tokenVariable: 'ANTHROPIC_AUTH_TOKEN',
      headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
      modelVariables: {
        default: 'ANTHROPIC_MODEL',
        small: 'ANTHROPIC_DEFAULT_HAIKU_MODEL',
        medium: 'ANTHROPIC_DEFAULT_SONNET_MODEL',
        large: 'ANTHROPIC_DEFAULT_OPUS_MODEL',
        fable: 'ANTHROPIC_DEFAULT_FABLE_MODEL',
      },
      catalogues: ['anthropic'],
      sizes: { small: 'claude-haiku-5-5', medium: 'claude-sonnet-5-6', large: 'claude-opus-5-6' },
      retired: /^claude-(instant|[123]|[a-z]+-(3|4(-[01])?(-\d{8})?$))/,
      recognise: (name) => (name === 'fable' ? 'claude-fable-5-2' : name.startsWith('claude-') ? name : undefined),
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
