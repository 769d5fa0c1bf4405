import { providerPlugin } from '@troupejs/kit/ai-sdk';
import anthropic from '@troupejs/provider-anthropic';
import { addressIn, CREDENTIAL_ADVICE, missingIn, profileFor } from './account.ts';

export default providerPlugin({
  name: 'amazon-bedrock',
  brings: [anthropic],
  endpoints: [
    {
      name: 'amazon-bedrock',
      like: 'anthropic',
      onlyByName: true,
      baseUrlVariable: 'ANTHROPIC_BEDROCK_BASE_URL',
      address: addressIn,
      missing: missingIn,
      keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
      headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
      credentialAdvice: CREDENTIAL_ADVICE,
      modelAdvice:
        'Check that AWS_REGION is a region that offers it, and that its id starts with that area\'s prefix, such as "us." or "eu.".',
      catalogues: ['amazon-bedrock', 'anthropic'],
      sizes: { small: 'claude-haiku-5-5', medium: 'claude-sonnet-5-5', large: 'claude-opus-5-5' },
      localise: profileFor,
    },
  ],
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
