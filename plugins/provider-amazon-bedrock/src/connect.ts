import { unpackForCloud, type AnyExchange, type Call, type Exchange, type Outgoing } from '@troupejs/kit/ai-sdk';
import { authorise } from './authorise.ts';
import { readFrames } from './frames.ts';

/** An id without a maker's name, such as an application's profile or a gateway's alias, is taken for Claude. */
const OTHER_MAKER = /^(?!.*claude).*[a-z]\.[a-z]/;

export async function connect(call: Call): Promise<AnyExchange> {
  const address = (call.connection.baseURL ?? '').replace(/\/+$/, '');
  // The key goes on in `authorise`, and in no vendor's header.
  const connection = { ...call.connection, apiKey: '', baseURL: address };
  if (OTHER_MAKER.test(call.id))
    return { ...(await converse({ ...call, connection })), outgoing: (request) => authorise(request, call) };
  const url = new URL(`${address}/model/${encodeURIComponent(call.id)}/invoke-with-response-stream`);
  return {
    ...(await call.passOn({ connection })),
    outgoing: (request) => authorise({ ...inEnvelope(request), url }, call),
    unframe: readFrames(),
  };
}

function inEnvelope(request: Outgoing): Omit<Outgoing, 'url'> {
  const { headers, fields, betas } = unpackForCloud(request);
  const envelope = {
    stream: undefined,
    anthropic_version: 'bedrock-2023-05-31',
    anthropic_beta: betas.length > 0 ? betas : undefined,
  };
  return { headers, body: JSON.stringify({ ...fields, ...envelope }) };
}

/** Bedrock's own protocol, for the models of other makers. */
async function converse({ id, connection, effort }: Call): Promise<Exchange> {
  const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
  const reasoningConfig = effort && effort !== 'none' ? { type: 'enabled', maxReasoningEffort: effort } : undefined;
  return {
    // With any key, the SDK looks for no credentials of its own.
    model: createAmazonBedrock({ ...connection, apiKey: 'replaced' })(id),
    options: { providerOptions: { bedrock: { reasoningConfig } } },
  };
}
