import type { IncomingHttpHeaders } from 'node:http';

export interface MockCall {
  readonly name: string;
  /** A string is sent as it is, valid JSON or not. */
  readonly input: object | string;
}

/** What the model says in one turn, and how its stream goes wrong. */
export interface MockReply {
  readonly reasoning?: string;
  readonly text?: string;
  readonly calls?: readonly MockCall[];
  readonly stop?: 'length' | 'refusal';
  /**
   * The stream is left unfinished: `cut` closes it cleanly, `reset` drops the connection, `error` reports a failure
   * in it, `stall` holds it, and `keep-alive` holds it with comments. `fragments` finishes it, in awkward pieces.
   */
  readonly fault?: 'cut' | 'reset' | 'error' | 'stall' | 'keep-alive' | 'fragments';
}

export type FailureKind = 'bad-key' | 'unknown-model' | 'rate-limit' | 'overloaded' | 'quota' | 'overflow';

export interface HttpAnswer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: object | string;
}

/** A reply, a failure in the service's own words, an answer as given, or a stream of exactly these events. */
export type MockTurn = MockReply | FailureKind | HttpAnswer | { readonly events: readonly object[] };

export interface ReceivedRequest<Body = Readonly<Record<string, unknown>>> {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

/** One service's side of a protocol. An instance remembers what it has issued, to check what comes back. */
export interface Wire<Body = never> {
  /** What follows the server's address in a base URL, and the whole path of a request. */
  readonly basePath: string;
  readonly path: RegExp;
  keyOf(headers: IncomingHttpHeaders): unknown;
  /** Throws for a request that the service would refuse. */
  check(request: ReceivedRequest<Body>): void;
  /** `ending` is what only a finished stream has: from the last piece of a call's arguments to the terminal event. */
  stream(reply: MockReply, request: ReceivedRequest<Body>): { readonly opening: object[]; readonly ending: object[] };
  /** One event on the wire, for a service that does not send server-sent events. */
  frame?(event: object): Uint8Array;
  failure(kind: FailureKind | 'invalid', message: string): HttpAnswer & { readonly body: object };
}

/** What every mock reports for every turn. */
export const MOCK_USAGE = { input: 1000, cached: 600, output: 50 } as const;

export function refuseUnless(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

export function checkTools(tools: readonly { readonly name: string; readonly schema: object | undefined }[]): void {
  refuseUnless(new Set(tools.map(({ name }) => name)).size === tools.length, 'Tool names must be unique.');
  for (const { name, schema = {} } of tools) {
    refuseUnless(/^[A-Za-z_][\w-]{0,63}$/.test(name), `Invalid tool name: ${name}`);
    refuseUnless('type' in schema && schema.type === 'object', `${name}: the schema must be of type object.`);
    const misplaced = ['anyOf', 'oneOf', 'allOf', 'enum', 'not'].find((key) => key in schema);
    refuseUnless(!misplaced && 'properties' in schema, `${name}: the top level has properties, and no ${misplaced}.`);
    JSON.stringify(schema, (_, value: Readonly<Record<string, unknown>> | null) => {
      const { type, items, properties, exclusiveMinimum, exclusiveMaximum } = value ?? {};
      refuseUnless(type !== 'array' || (items && !Array.isArray(items)), `${name}: an array needs one kind of item.`);
      refuseUnless(
        ![exclusiveMinimum, exclusiveMaximum].some((bound) => typeof bound === 'boolean'),
        `${name}: a bound must be a number.`,
      );
      refuseUnless(
        Object.keys(properties ?? {}).every((key) => /^[\w.-]{1,64}$/.test(key)),
        `${name}: a key has a character that is not allowed.`,
      );
      return value;
    });
  }
}

/** Anthropic's limit on a side, which holds through every gateway. Only a PNG is measured. */
export function checkImages(body: object): void {
  for (const [start] of JSON.stringify(body).matchAll(/iVBORw0KGgo[\w+/]{21}/g)) {
    const header = Buffer.from(start, 'base64');
    const side = Math.max(header.readUInt32BE(16), header.readUInt32BE(20));
    refuseUnless(side <= 8000, 'At least one of the image dimensions exceed max allowed size: 8000 pixels');
  }
}

export function checkAnswered(calls: readonly unknown[], results: readonly unknown[]): void {
  refuseUnless(
    String(calls) === String(results),
    `The calls [${String(calls)}] have the results [${String(results)}].`,
  );
}

/** A call's arguments as text, in two pieces. */
export function halves({ input }: MockCall): [string, string] {
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  return [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
}

/** Parts a stream before its last `count` events. */
export function splitBefore(events: readonly object[], count: number): ReturnType<Wire['stream']> {
  return { opening: events.slice(0, -count), ending: events.slice(-count) };
}
