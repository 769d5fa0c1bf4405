import { EventStreamCodec } from '@smithy/eventstream-codec';

/** Bedrock's exceptions, as the errors of Anthropic's that mean the same. */
const ERROR_TYPES: Readonly<Record<string, string>> = {
  throttlingException: 'rate_limit_error',
  serviceUnavailableException: 'overloaded_error',
  validationException: 'invalid_request_error',
};

const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString();

/** Takes Anthropic's events out of AWS's binary frames, each of which starts with its own length. */
export function readFrames(): (piece: Uint8Array) => string {
  const codec = new EventStreamCodec(text, (string) => Buffer.from(string));
  let pending = Buffer.alloc(0);
  return (piece) => {
    pending = Buffer.concat([pending, piece]);
    let events = '';
    while (pending.length >= 4 && pending.length >= pending.readUInt32BE()) {
      const length = pending.readUInt32BE();
      const { headers, body } = codec.decode(pending.subarray(0, length));
      pending = pending.subarray(length);
      const { bytes, message } = JSON.parse(text(body) || '{}') as { bytes?: string; message?: string };
      const fault = (headers[':exception-type'] ?? headers[':error-code'])?.value as string | undefined;
      const error = fault && { type: ERROR_TYPES[fault] ?? 'api_error', message: message ?? fault };
      const event = error ? JSON.stringify({ type: 'error', error }) : text(Buffer.from(bytes ?? '', 'base64'));
      events += `data: ${event.replaceAll('\n', ' ')}\n\n`;
    }
    return events;
  };
}
