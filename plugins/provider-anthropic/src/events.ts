import type { Exchange, Tokens } from '@troupejs/kit/ai-sdk';
import { countField, failureIn } from '@troupejs/kit/direct';

type Usage = Readonly<Record<string, unknown>>;

interface StreamEvent {
  readonly message?: { readonly usage?: Usage };
  readonly usage?: Usage;
  readonly type?: string;
  readonly error?: unknown;
  readonly index?: number;
  readonly content_block?: { readonly type?: string };
  readonly delta?: { readonly type?: string };
}

const EVENTS = /^(message_(start|delta|stop)|content_block_(start|delta|stop)|error)$/;
const BLOCKS = /^(text|(redacted_)?thinking|(server_)?tool_use|web_search_tool_result|compaction)$/;
const DELTAS = /^(text|thinking|signature|citations|input_json|compaction)_delta$/;

/** The service may add events, blocks and deltas at any time, and the SDK fails on one that it does not know. */
export function readEvents(): Required<Pick<Exchange, 'watch' | 'counted'>> {
  const unknownBlocks = new Set<number | undefined>();
  let tokens: Tokens | undefined;
  return {
    counted: () => tokens,
    watch({ type = '', index, content_block: block, delta, message, usage = message?.usage, error }: StreamEvent) {
      // A gateway may report its own failure in another protocol's form.
      if (error && type === '') throw failureIn(JSON.stringify({ error }));
      if (usage) tokens = updated(tokens, usage);
      if (type === 'message_stop') return 'last';
      if (type === 'content_block_start' && !BLOCKS.test(block?.type ?? '')) unknownBlocks.add(index);
      const isUnknownDelta = type === 'content_block_delta' && !DELTAS.test(delta?.type ?? '');
      return !EVENTS.test(type) || isUnknownDelta || unknownBlocks.has(index) ? 'skip' : undefined;
    },
  };
}

/** Each count is a total so far, and one that is left out stands. */
function updated(before: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }, usage: Usage): Tokens {
  const count = (name: string): number | undefined => countField(usage[name], name);
  const uncached = count('input_tokens') ?? before.input - before.cacheRead - before.cacheWrite;
  const cacheRead = count('cache_read_input_tokens') ?? before.cacheRead;
  const cacheWrite = count('cache_creation_input_tokens') ?? before.cacheWrite;
  return {
    input: uncached + cacheRead + cacheWrite,
    output: count('output_tokens') ?? before.output,
    cacheRead,
    cacheWrite,
  };
}
