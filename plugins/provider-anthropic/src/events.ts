import type { Exchange } from '@troupejs/kit/ai-sdk';

interface StreamEvent {
  readonly type?: string;
  readonly index?: number;
  readonly content_block?: { readonly type?: string };
  readonly delta?: { readonly type?: string };
}

const EVENTS = /^(message_(start|delta|stop)|content_block_(start|delta|stop)|error)$/;
const BLOCKS = /^(text|(redacted_)?thinking|(server_)?tool_use|web_search_tool_result|compaction)$/;
const DELTAS = /^(text|thinking|signature|citations|input_json|compaction)_delta$/;

/** The service may add events, blocks and deltas at any time, and the SDK fails on one that it does not know. */
export function watchEvents(): Exchange['watch'] {
  const unknownBlocks = new Set<number | undefined>();
  return ({ type = '', index, content_block: block, delta }: StreamEvent) => {
    if (type === 'message_stop') return 'last';
    if (type === 'content_block_start' && !BLOCKS.test(block?.type ?? '')) unknownBlocks.add(index);
    const isUnknownDelta = type === 'content_block_delta' && !DELTAS.test(delta?.type ?? '');
    return !EVENTS.test(type) || isUnknownDelta || unknownBlocks.has(index) ? 'skip' : undefined;
  };
}
