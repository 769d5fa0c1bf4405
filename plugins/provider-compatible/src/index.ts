import { cataloguedEndpoint, catalogueOf, providerPlugin, type Endpoint } from '@troupejs/kit/ai-sdk';

/** An entry under one of these names changes that provider, and is no new endpoint. */
const OTHER_PROVIDERS = ['anthropic', 'openai', 'google', 'script'];

/** Services with models of their own make, whose bare ids therefore mean them. */
const MAKERS = ['deepseek', 'mistral', 'moonshotai', 'xai', 'zai'];
const HOSTS = ['baseten', 'cerebras', 'fireworks', 'groq', 'nvidia', 'together'];

const local = (name: string, port: number): Endpoint => ({
  name,
  baseUrl: `http://127.0.0.1:${port}/v1`,
  isLocal: true,
});
const host = (name: string): Endpoint => cataloguedEndpoint(name, { keyIsOnlyForVendor: true });
const maker = (name: string): Endpoint =>
  cataloguedEndpoint(name, {
    keyIsOnlyForVendor: true,
    recognise: (id) => (/\d|-/.test(id) && Object.hasOwn(catalogueOf(name), id) ? id : undefined),
  });

export default providerPlugin({
  name: 'compatible',
  endpoints: [
    local('ollama', 11434),
    local('llamacpp', 8080),
    local('lmstudio', 1234),
    cataloguedEndpoint('openrouter', {
      reportsCost: true,
      // It turns any effort into the nearest that the model behind it has.
      models: {
        '*': { efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'] },
        'claude-*': { largestImage: { side: 8000, bytes: 5 * 2 ** 20 } },
      },
    }),
    ...MAKERS.map(maker),
    ...HOSTS.map(host),
  ],
  adopts: (name, { baseUrl }) => !OTHER_PROVIDERS.includes(name) && baseUrl !== undefined,
  reservedOptions: ['model', 'models', 'plugins', 'web_search_options'],
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
