import { INPUT_TOKENS, OUTPUT_TOKENS, textOf, TOTAL_TOKENS, tryParse } from './protocol.ts';
import type { Content, Message, Protocol, Schema } from './protocol.ts';

interface Body {
  readonly systemInstruction?: { parts: Content };
  readonly tools?: readonly {
    functionDeclarations?: { name: string; parametersJsonSchema?: Schema; parameters?: Schema }[];
  }[];
  readonly contents: readonly { role: string; parts: { text?: string; functionResponse?: { response: unknown } }[] }[];
}

export const gemini: Protocol<Body> = {
  path: /:(streamG|g)enerateContent$/,
  parse({ systemInstruction, tools = [], contents }) {
    const parts = contents.filter(({ role }) => role !== 'model').flatMap((each) => each.parts);
    return {
      tools: tools
        .flatMap((tool) => tool.functionDeclarations ?? [])
        .map((tool) => ({ name: tool.name, schema: tool.parametersJsonSchema ?? tool.parameters })),
      said: textOf([systemInstruction?.parts, parts]),
      results: parts.flatMap((part) => part.functionResponse ?? []).map(({ response }) => JSON.stringify(response)),
    };
  },
  whole,
  events: (message) => [
    ...message.pieces
      .slice(0, -1)
      .map((text) => ({ candidates: [{ index: 0, content: { role: 'model', parts: [{ text }] } }] })),
    whole({ ...message, text: message.pieces.at(-1) }),
  ],
};

function whole({ text, calls }: Message): Record<string, unknown> {
  const parts = text
    ? [{ text }]
    : calls.map(({ id, name, json }) => ({ functionCall: { id, name, args: tryParse(json) } }));
  // This API reports broken arguments instead of passing them on.
  const isMalformed = calls.some(({ json }) => !tryParse(json));
  const finishReason = isMalformed ? 'MALFORMED_FUNCTION_CALL' : 'STOP';
  return {
    candidates: [{ index: 0, content: { role: 'model', parts: isMalformed ? [] : parts }, finishReason }],
    usageMetadata: {
      promptTokenCount: INPUT_TOKENS,
      candidatesTokenCount: OUTPUT_TOKENS,
      totalTokenCount: TOTAL_TOKENS,
    },
  };
}
