import { providerPlugin, type Endpoint } from '@troupejs/kit/ai-sdk';
import anthropic from '@troupejs/provider-anthropic';
import google from '@troupejs/provider-google';
import { CLAUDE, CREDENTIAL_ADVICE, GEMINI, type Account } from './account.ts';

function endpointOf(account: Account): Omit<Endpoint, 'name'> {
  return {
    like: account.publisher,
    onlyByName: true,
    address: (env) => account.address(env),
    missing: (env, { hasKey }) => account.missing(env, hasKey),
    credentialAdvice: CREDENTIAL_ADVICE,
    modelAdvice: `Check that the model is enabled in your project, and offered where ${account.locationVariables[0]} says.`,
  };
}

export default providerPlugin({
  name: 'google-vertex',
  brings: [google, anthropic],
  endpoints: [
    {
      ...endpointOf(GEMINI),
      name: 'google-vertex',
      baseUrlVariable: 'GOOGLE_VERTEX_BASE_URL',
      keyVariables: ['GOOGLE_VERTEX_API_KEY'],
      catalogues: ['google-vertex', 'google'],
    },
    {
      ...endpointOf(CLAUDE),
      name: 'google-vertex-anthropic',
      baseUrlVariable: 'ANTHROPIC_VERTEX_BASE_URL',
      headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
      localise: (id) => id.replace(/-(\d{8})$/, '@$1'),
    },
  ],
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
