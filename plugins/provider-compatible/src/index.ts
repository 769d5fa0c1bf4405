import { providerPlugin } from '@troupejs/kit/ai-sdk';

/** An entry under one of these names changes that provider, and is no new endpoint. */
const OTHER_PROVIDERS = ['anthropic', 'openai', 'google', 'script'];

export default providerPlugin({
  name: 'compatible',
  endpoints: [
    { name: 'ollama', baseUrl: 'http://127.0.0.1:11434/v1' },
    { name: 'llamacpp', baseUrl: 'http://127.0.0.1:8080/v1' },
    { name: 'lmstudio', baseUrl: 'http://127.0.0.1:1234/v1' },
    {
      name: 'openrouter',
      baseUrl: 'https://openrouter.ai/api/v1',
      keyVariables: ['OPENROUTER_API_KEY'],
      reportsCost: true,
    },
  ],
  adopts: (name, { baseUrl }) => !OTHER_PROVIDERS.includes(name) && baseUrl !== undefined,
  reservedOptions: ['model', 'models', 'plugins', 'web_search_options'],
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
