import { providerPlugin } from '@troupejs/kit/ai-sdk';

// Troupe supplies the key, retries, timeouts and error messages. Any AI SDK provider can stand in `connect`.
export default providerPlugin({
  name: '__id__',
  // Put the service's own address here. Its models are then `__id__/MODEL`.
  endpoints: [{ name: '__id__', baseUrl: 'http://127.0.0.1:8000/v1', keyVariables: ['__SNAKE_ID___API_KEY'] }],
  async connect({ id, connection }) {
    // Imported at first use, so that the plugin adds nothing to Troupe's start-up.
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const { baseURL = '' } = connection;
    return {
      model: createOpenAICompatible({ ...connection, baseURL, name: '__id__', includeUsage: true })(id),
      // The SDK would fail the whole reply over one event that it does not know.
      watch: (event) => ('choices' in event || 'error' in event ? undefined : 'skip'),
    };
  },
});
