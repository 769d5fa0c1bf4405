import { crc32 } from 'node:zlib';
import { geminiWire } from './gemini.ts';
import { messagesWire } from './messages.ts';
import { responsesWire } from './responses.ts';
import { refuseUnless, type ReceivedRequest, type Wire } from './wire.ts';

type Body = Readonly<Record<string, unknown>>;

const VERTEX_PLACE = String.raw`^/v1(/projects/[^/]+/locations/[^/]+)?/publishers`;

/** Claude at a cloud, which takes the model in the address and the protocol's version in the body. */
function claudeAt(path: RegExp, version: string, forbidden: readonly string[]): Wire<Body> {
  const wire = messagesWire() as Wire<never> as Wire<Body>;
  const asAtVendor = (request: ReceivedRequest): ReceivedRequest => ({
    ...request,
    headers: { 'anthropic-version': version },
    body: { ...request.body, model: decodeURIComponent(path.exec(request.path)?.groups?.model ?? '') },
  });
  return {
    ...wire,
    path,
    check(request) {
      refuseUnless(request.body.anthropic_version === version, 'anthropic_version: Field required');
      for (const field of forbidden) refuseUnless(!(field in request.body), `${field}: Extra inputs are not permitted`);
      refuseUnless(!request.headers['x-api-key'], "That key is not this cloud's.");
      wire.check(asAtVendor(request));
    },
  };
}

/** Claude on Amazon Bedrock. The key of a signed request is its access key's id. */
export function bedrockWire(): Wire<Body> {
  const path = /^\/model\/(?<model>[^/]+)\/invoke-with-response-stream$/;
  return {
    ...claudeAt(path, 'bedrock-2023-05-31', ['model', 'stream']),
    keyOf: ({ authorization = '' }) => /^(?:Bearer |AWS4-HMAC-SHA256 Credential=)([^/]+)/.exec(authorization)?.[1],
    frame(event) {
      const fault = { ':message-type': 'exception', ':exception-type': 'serviceUnavailableException' };
      if ('error' in event) return awsFrame(fault, { message: 'Try again later.' });
      const bytes = Buffer.from(JSON.stringify(event)).toString('base64');
      return awsFrame({ ':message-type': 'event', ':event-type': 'chunk' }, { bytes });
    },
  };
}

/** One message of AWS's binary event stream. */
export function awsFrame(headers: Readonly<Record<string, string>>, payload: object): Buffer {
  const word = (number: number): Buffer => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  const checked = (...parts: Buffer[]): Buffer => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const head = Buffer.concat(
    Object.entries(headers).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  return checked(checked(word(16 + head.length + body.length), word(head.length)), head, body);
}

export function vertexClaudeWire(): Wire<Body> {
  const path = new RegExp(`${VERTEX_PLACE}/anthropic/models/(?<model>[^/]+):streamRawPredict$`);
  return claudeAt(path, 'vertex-2023-10-16', ['model']);
}

export function vertexGeminiWire(): Wire<Body> {
  const wire = geminiWire() as Wire<never> as Wire<Body>;
  return {
    ...wire,
    path: new RegExp(String.raw`${VERTEX_PLACE}/google/models/[^/]+:streamGenerateContent\?alt=sse$`),
    keyOf: (headers) => headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', ''),
    check(request) {
      refuseUnless(!/"function(Call|Response)":\{"id"/.test(JSON.stringify(request.body)), 'Unknown name "id".');
      wire.check(request);
    },
  };
}

export function azureWire(): Wire<Body> {
  return {
    ...(responsesWire() as Wire<never> as Wire<Body>),
    basePath: '',
    path: /^\/openai\/v1\/responses$/,
    keyOf: (headers) => headers['api-key'] ?? headers.authorization?.replace('Bearer ', ''),
  };
}
