import { chatWire } from './chat.ts';
import { checkImages, refuseUnless, type Wire } from './wire.ts';

interface Body {
  readonly reasoning_effort?: string;
  readonly messages: readonly {
    readonly role: string;
    readonly reasoning_content?: string;
    readonly reasoning_details?: readonly { readonly text?: string; readonly signature?: string }[];
    readonly tool_call_id?: string;
  }[];
}

/** A plain Chat Completions service, which sees a request without what `check` has looked at. */
function stricter(plain: Wire<never>, check: (body: Body) => Body['messages']): Wire<Body> {
  const wire = plain as Wire<Body>;
  return {
    ...wire,
    check: (request) => wire.check({ ...request, body: { ...request.body, messages: check(request.body) } }),
  };
}

/** DeepSeek in thinking mode, which wants the field for reasoning on every turn of its own. */
export function deepSeekWire(): Wire<Body> {
  return stricter(chatWire(), ({ messages }) =>
    messages.map((message) => {
      const isBare = message.role === 'assistant' && message.reasoning_content === undefined;
      refuseUnless(!isBare, 'The `reasoning_content` in the thinking mode must be passed back to the API.');
      return { ...message, reasoning_content: message.reasoning_content || undefined };
    }),
  );
}

/** Claude through OpenRouter, which streams a signed block in pieces and wraps its upstream's errors. */
export function openRouterWire(): Wire<Body> {
  const signed = new Map<unknown, string>();
  const wire = stricter(chatWire('reasoning'), (body) => {
    checkImages(body);
    for (const { text = '', signature } of body.messages.flatMap((message) => message.reasoning_details ?? [])) {
      refuseUnless(signed.get(signature) === text, 'Invalid `signature` in `thinking` block');
    }
    return body.messages;
  });
  return {
    ...wire,
    stream(reply, request) {
      const { opening, ending } = wire.stream(reply, request);
      if (reply.reasoning === undefined) return { opening, ending };
      const signature = `signature-${signed.size}`;
      signed.set(signature, reply.reasoning);
      const pieces = [{ text: reply.reasoning.slice(0, 2) }, { text: reply.reasoning.slice(2) }, { signature }];
      const chunks = pieces.map((piece) => ({
        choices: [{ index: 0, delta: { reasoning_details: [{ type: 'reasoning.text', index: 0, ...piece }] } }],
      }));
      return { opening: [...chunks, ...opening], ending };
    },
    failure(kind, message) {
      const { body, ...answer } = wire.failure(kind, message);
      const metadata = { raw: JSON.stringify(body), provider_name: 'Anthropic' };
      return { ...answer, body: { error: { code: answer.status, message: 'Provider returned error', metadata } } };
    },
  };
}
