import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { exchanges, play } from '#test/conversations';
import { holds, PROPERTY_TIMEOUT } from '#test/property';
import { providerPlugin } from '@troupejs/kit/ai-sdk';
import plugin from '@troupejs/provider-compatible';
import { chatWire } from '@troupejs/testing';

const sdkPlugin = providerPlugin({
  name: 'compatible',
  endpoints: [{ name: 'local' }],
  connect: async ({ id, connection }) => ({
    model: createOpenAICompatible({ ...connection, name: 'compatible', includeUsage: true })(id),
  }),
});

test(
  'a conversation is the same on the wire and in the history as through the AI SDK',
  () =>
    holds(
      fc.asyncProperty(
        exchanges,
        fc.constantFrom(undefined, { top_k: 5, reasoningEffort: 'low' }),
        async (played, modelOptions) => {
          const through = (each) =>
            play({ plugin: each, wire: chatWire, model: 'local/any' }, played, { agent: { modelOptions } });
          const [direct, throughSdk] = [await through(plugin), await through(sdkPlugin)];
          expect([direct.usedSdk, throughSdk.usedSdk]).toEqual([[false], [true]]);
          expect(direct.seen).toEqual(throughSdk.seen);
        },
      ),
      12,
    ),
  PROPERTY_TIMEOUT,
);
