import { firstSet, providerPlugin, type Endpoint } from '@troupejs/kit/ai-sdk';
import anthropic from '@troupejs/provider-anthropic';
import openai from '@troupejs/provider-openai';
import { credentialAdvice, FOUNDRY_KEY, OPENAI_KEYS } from './advice.ts';

/** An endpoint whose address is made of the name of a resource, unless one of `addressVariables` gives all of it. */
function onResource(variable: string, place: string, ...addressVariables: string[]): Omit<Endpoint, 'name'> {
  return {
    onlyByName: true,
    address: (env) => firstSet(env, ...addressVariables) ?? `https://${firstSet(env, variable)}.${place}`,
    missing(env, { hasAddress }) {
      const isNamed = /^[a-z\d-]+$/i.test(firstSet(env, variable) ?? '');
      const isGiven = hasAddress || firstSet(env, ...addressVariables) !== undefined;
      return isNamed || isGiven ? undefined : `Set ${variable} to the name of your Azure resource.`;
    },
    modelAdvice: 'Check that this resource has a deployment of that name: on Azure, that is what a model is called.',
  };
}

export default providerPlugin({
  name: 'azure',
  brings: [openai, anthropic],
  endpoints: [
    {
      ...onResource('AZURE_RESOURCE_NAME', 'openai.azure.com', 'AZURE_OPENAI_ENDPOINT'),
      name: 'azure',
      like: 'openai',
      baseUrlVariable: 'AZURE_OPENAI_BASE_URL',
      keyVariables: OPENAI_KEYS,
      credentialAdvice: credentialAdvice(OPENAI_KEYS[0]),
      catalogues: ['azure', 'openai'],
      // Nobody can tell which deployments a team has.
      sizes: undefined,
    },
    {
      ...onResource('ANTHROPIC_FOUNDRY_RESOURCE', 'services.ai.azure.com/anthropic'),
      name: 'azure-foundry',
      like: 'anthropic',
      baseUrlVariable: 'ANTHROPIC_FOUNDRY_BASE_URL',
      keyVariables: [FOUNDRY_KEY],
      headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
      credentialAdvice: credentialAdvice(FOUNDRY_KEY),
      localise: (id) => id.replace(/-\d{8}$/, ''),
    },
  ],
  connect: async (call) => (await import('./connect.ts')).connect(call),
});
