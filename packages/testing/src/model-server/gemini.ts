import { checkAnswered, checkTools, MOCK_USAGE, refuseUnless, splitBefore, type Wire } from './wire.ts';

interface Part {
  readonly thoughtSignature?: string;
  readonly functionCall?: { readonly name: string };
  readonly functionResponse?: { readonly name: string; readonly response: unknown };
}

interface Body {
  readonly contents: readonly { readonly role: string; readonly parts: readonly Part[] }[];
  readonly tools?: readonly {
    readonly functionDeclarations?: readonly { readonly name: string; readonly parametersJsonSchema?: object }[];
  }[];
  readonly generationConfig?: { readonly thinkingConfig?: object };
}

const FAILURES = {
  invalid: [400, 'INVALID_ARGUMENT', []],
  'bad-key': [400, 'INVALID_ARGUMENT', [{ reason: 'API_KEY_INVALID' }]],
  'unknown-model': [404, 'NOT_FOUND', []],
  'rate-limit': [
    429,
    'RESOURCE_EXHAUSTED',
    [{ violations: [{ quotaId: 'RequestsPerMinute' }] }, { retryDelay: '0.01s' }],
  ],
  overloaded: [503, 'UNAVAILABLE', []],
  quota: [
    429,
    'RESOURCE_EXHAUSTED',
    [{ violations: [{ quotaId: 'RequestsPerDayPerProject' }] }, { retryDelay: '34s' }],
  ],
  overflow: [400, 'INVALID_ARGUMENT', []],
} as const;

/** Gemini's `generateContent`, as from version 3 of the models. */
export function geminiWire(): Wire<Body> {
  const signatures = new Set(['skip_thought_signature_validator']);
  return {
    basePath: '',
    path: /^\/v1beta\/models\/[^/]+:streamGenerateContent\?alt=sse$/,
    keyOf: (headers) => headers['x-goog-api-key'],
    check({ body: { contents, tools = [], generationConfig } }) {
      const thinking = generationConfig?.thinkingConfig ?? {};
      refuseUnless(
        !('thinkingLevel' in thinking && 'thinkingBudget' in thinking),
        'Set a level or a budget, not both.',
      );
      const declared = tools.flatMap((tool) => tool.functionDeclarations ?? []);
      checkTools(declared.map(({ name, parametersJsonSchema: schema }) => ({ name, schema })));
      let calls: readonly Part[] = [];
      for (const { role, parts } of contents) {
        const results = parts.flatMap((part) => part.functionResponse ?? []);
        refuseUnless(['user', 'model'].includes(role) && parts.length > 0, 'A content needs a role and parts.');
        refuseUnless(
          results.every(({ response }) => typeof response === 'object'),
          'A response must be an object.',
        );
        checkAnswered(
          calls.map((part) => part.functionCall?.name),
          results.map(({ name }) => name),
        );
        calls = parts.filter((part) => part.functionCall);
        refuseUnless(calls.length === 0 || calls[0]?.thoughtSignature, 'Function call is missing a thought_signature.');
        refuseUnless(
          parts.every(({ thoughtSignature: given }) => !given || signatures.has(given)),
          'Corrupted thought signature.',
        );
      }
      checkAnswered(calls, []);
    },
    stream({ reasoning, text, calls = [], stop }) {
      const thoughtSignature = `thought-${signatures.size}`;
      signatures.add(thoughtSignature);
      const parts = [
        ...(reasoning ? [{ text: reasoning, thought: true }] : []),
        ...(text === undefined ? [] : [{ text }]),
        // Arguments arrive as an object here, so they cannot be cut short.
        ...calls.map(({ name, input }, index) => ({
          functionCall: { name, args: input },
          ...(index === 0 && { thoughtSignature }),
        })),
      ];
      const { input, cached, output } = MOCK_USAGE;
      const usageMetadata = {
        promptTokenCount: input,
        cachedContentTokenCount: cached,
        candidatesTokenCount: output - 20,
        thoughtsTokenCount: 20,
      };
      const finishReason = stop === 'length' ? 'MAX_TOKENS' : stop ? 'SAFETY' : 'STOP';
      const chunks = parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] }));
      return splitBefore([...chunks, { candidates: [{ finishReason }], usageMetadata }], 1);
    },
    failure(kind, said) {
      const [code, status, details] = FAILURES[kind];
      const message =
        kind === 'overflow' ? 'The input token count (1100000) exceeds the maximum number of tokens allowed.' : said;
      return { status: code, body: { error: { code, message, status, details } } };
    },
  };
}
