import { createHash } from 'node:crypto';
import type { Sample } from './workloads/workload.ts';

interface Mark {
  readonly ttl?: string;
}

interface Block {
  readonly text?: string;
  readonly cache_control?: Mark;
}

interface Body {
  readonly model: string;
  readonly max_tokens?: number;
  readonly cache_control?: Mark;
  readonly tools?: readonly Block[];
  readonly system?: string | readonly Block[];
  readonly messages?: readonly { readonly content: string | readonly Block[] }[];
}

/** The prompt up to the end of one block. */
interface Prefix {
  readonly key: string;
  readonly bytes: number;
  readonly mark: Mark | undefined;
}

/** How many blocks before a mark the service searches for a cached prefix. */
const LOOK_BACK = 20;
const RATES = { read: 0.1, written: 1.25, writtenForAnHour: 2 };

/**
 * What these requests would cost as input under Anthropic's caching rules, with bytes standing in for tokens.
 * It is empty for a client that speaks another protocol.
 */
export function billOf(requests: readonly string[]): Sample {
  const bodies = requests.map((text) => JSON.parse(text) as Body).filter((body) => body.max_tokens && body.messages);
  const cached = new Set<string>();
  let billed = 0;
  let misses = 0;
  let previous = 0;
  for (const prefixes of bodies.map(prefixesOf)) {
    const reachable = prefixes.flatMap(({ mark }, index) =>
      mark ? prefixes.slice(Math.max(0, index - LOOK_BACK), index + 1) : [],
    );
    const read = Math.max(0, ...reachable.filter(({ key }) => cached.has(key)).map(({ bytes }) => bytes));
    const lastMarked = prefixes.findLast(({ mark }) => mark);
    const written = (lastMarked?.bytes ?? 0) - read;
    const sent = prefixes.at(-1)?.bytes ?? 0;
    const writeRate = lastMarked?.mark?.ttl === '1h' ? RATES.writtenForAnHour : RATES.written;
    billed += read * RATES.read + written * writeRate + (sent - read - written);
    if (read < previous) misses++;
    previous = lastMarked?.bytes ?? 0;
    for (const { key, mark } of prefixes) if (mark) cached.add(key);
  }
  return bodies.length > 0 ? { 'billed kB': billed / 1000, 'cache misses': misses } : {};
}

/** In the order in which the service caches them. */
function prefixesOf({ model, tools = [], system = [], messages = [], cache_control: atEnd }: Body): Prefix[] {
  const blocks = [tools, system, ...messages.map(({ content }) => content)]
    .flatMap((content): readonly Block[] => (typeof content === 'string' ? [textBlock(content)] : content))
    // Claude Code sends this line for the service's accounts, and the service does not count it as prompt.
    .filter(({ text }) => !text?.startsWith('x-anthropic-billing-header'));
  const hash = createHash('sha256').update(model);
  let bytes = 0;
  return blocks.map(({ cache_control: mark, ...block }, index) => {
    const text = JSON.stringify(block);
    bytes += Buffer.byteLength(text);
    const key = hash.update(text).copy().digest('hex');
    return { key, bytes, mark: mark ?? (index === blocks.length - 1 ? atEnd : undefined) };
  });
}

function textBlock(text: string): Block & { type: 'text' } {
  return { type: 'text', text };
}
