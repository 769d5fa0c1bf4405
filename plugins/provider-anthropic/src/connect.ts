import { ModelError } from '@troupejs/core';
import type { Call, DirectModel, AnyExchange, Tokens } from '@troupejs/kit/ai-sdk';
import { readEvents } from './events.ts';
import { MessageReader } from './reader.ts';
import { writeRequest } from './request.ts';

export async function connect(call: Call): Promise<AnyExchange> {
  const { baseURL = '', headers } = call.connection;
  const connection = {
    ...call.connection,
    // A gateway may want both a token and a key.
    headers: { ...(call.token && { authorization: `Bearer ${call.token}` }), ...headers },
    // By convention the address is given without the version, but people copy it both ways.
    baseURL: baseURL.replace(/(\/v1)?\/*$/, '/v1'),
  };
  const { watch, counted } = readEvents();
  return {
    ...(needsSdk(call)
      ? (await import('./sdk.ts')).throughSdk({ ...call, connection })
      : { model: directly({ ...call, connection }, counted) }),
    optional: { replay: /bound to a different conversation|invalid .?signature|thinking.*cannot be modified/i },
    watch,
    counted,
    finish(reply, reason) {
      if (reason === 'schema_enforcement_failed')
        throw new ModelError('transient', `${call.id} wrote an invalid call.`);
      return reason === 'pause_turn' ? { ...reply, stop: 'pause' } : reply;
    },
  };
}

/** The SDK knows the service's own tools and options, and which model refuses which setting. */
function needsSdk({ options, effort, facts }: Call): boolean {
  const { temperature, topP, tools = [], providerOptions } = options;
  return (
    (temperature ?? topP) !== undefined ||
    Object.keys(providerOptions?.anthropic ?? {}).length > 0 ||
    tools.some(({ type }) => type === 'provider') ||
    effort === 'none' ||
    (facts.maxOutput ?? 0) > (facts.outputLimit ?? Infinity)
  );
}

function directly(call: Call, counted: () => Tokens | undefined): DirectModel {
  const { baseURL, apiKey, headers } = call.connection;
  const reader = new MessageReader(counted);
  return {
    url: `${baseURL}/messages`,
    headers: { 'anthropic-version': '2023-06-01', 'x-api-key': apiKey, ...headers },
    body: writeRequest(call),
    read: (event) => reader.read(event),
  };
}
