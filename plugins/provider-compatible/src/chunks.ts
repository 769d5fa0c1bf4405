import { joinPieces, type Reasoning } from './reasoning.ts';

interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
}

interface Chunk {
  readonly error?: { message?: string; readonly metadata?: { readonly raw?: unknown } };
  readonly usage?: { readonly cost?: number } | null;
  choices?: {
    readonly finish_reason?: string | null;
    readonly delta?: {
      readonly reasoning?: string | null;
      readonly reasoning_content?: string | null;
      readonly reasoning_details?: Reasoning['details'] | null;
      readonly tool_calls?: CallFragment[] | null;
    } | null;
  }[];
}

/** Puts right what servers get wrong in a stream, and notes what the SDK would drop. */
export class ChunkReader {
  readonly reasoning: Reasoning = {};
  cost: number | undefined;
  private readonly calls: { readonly index: CallFragment['index']; readonly id: CallFragment['id'] }[] = [];

  read(chunk: Chunk): 'last' | undefined {
    if (chunk.error) {
      // The SDK keeps only the message, and a gateway puts the cause beside it.
      if (chunk.error.metadata?.raw) chunk.error.message = JSON.stringify(chunk.error.metadata);
      return undefined;
    }
    const [choice] = (chunk.choices ??= []);
    const {
      reasoning,
      reasoning_content: content,
      reasoning_details: details,
      tool_calls: fragments,
    } = choice?.delta ?? {};
    if (reasoning && !content) this.reasoning.field = 'reasoning';
    if (details?.length) this.reasoning.details = joinPieces([...(this.reasoning.details ?? []), ...details]);
    for (const fragment of fragments ?? []) this.repair(fragment);
    if (typeof chunk.usage?.cost === 'number') this.cost = chunk.usage.cost;
    return choice?.finish_reason ? 'last' : undefined;
  }

  /** Some servers give every call the index 0, or none. A named fragment with a new id starts a call regardless. */
  private repair(fragment: CallFragment): void {
    const { index, id } = fragment;
    const called = (fragment.function ??= {});
    if (typeof called.arguments === 'object' && called.arguments) called.arguments = JSON.stringify(called.arguments);
    const same = this.calls.findLastIndex((call) => call.index === index && (!id || call.id === id));
    const latest = called.name ? -1 : this.calls.findLastIndex((call) => call.index === index);
    const known = same >= 0 ? same : latest;
    fragment.index = known >= 0 ? known : this.calls.push({ index, id }) - 1;
  }
}
