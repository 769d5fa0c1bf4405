import { providerPlugin } from '@troupejs/kit/ai-sdk';
import { MODELS } from './models.ts';

export default providerPlugin({
  name: 'google',
  endpoints: [
    {
      name: 'google',
      baseUrl: 'https://generativelanguage.googleapis.com',
      baseUrlVariable: 'GOOGLE_GEMINI_BASE_URL',
      keyVariables: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
      catalogues: ['google'],
      sizes: { small: 'gemini-3.5-flash-lite', medium: 'gemini-4-hydrogen', large: 'gemini-4-argon' },
      retired: /^gemini-(1|2\.0|(3(\.0)?-)?(pro|flash)$)/,
      recognise: (name) => (name.startsWith('gemini-') ? name : undefined),
    },
  ],
  models: MODELS,
  imagesInResults: true,
  reservedOptions: ['cachedContent'],
  searchTool: () => ({ id: 'google.google_search', args: {} }),
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
