import type { PromptMessage } from '../ai-sdk/protocol.ts';

export interface History {
  /** The turns that later requests will send again as they are. */
  readonly settled: readonly PromptMessage[];
  /** Gives the wire's messages for some turns. It is not called again for turns that it has written. */
  write(this: void, turns: readonly PromptMessage[]): object[];
  /** Names all else that `write` depends on. */
  readonly terms: string;
}

/** What the last request of a conversation sent, under its first turn. */
const transcripts = new WeakMap<PromptMessage, Transcript>();

/** A JSON body of `fields` and `messages`, in which only the turns that are new have to be written. */
export function writeBody(fields: object, before: object[], history: History, after: object[]): Uint8Array[] {
  const [first] = history.settled;
  const earlier = first && transcripts.get(first);
  const transcript = earlier?.leadsTo(history) ? earlier : new Transcript(history.terms);
  if (first) transcripts.set(first, transcript);
  const lists = [Buffer.from(items(before)), transcript.extend(history), Buffer.from(items(after))];
  const messages = lists.filter(({ length }) => length > 0);
  return [
    Buffer.from(`${JSON.stringify({ ...fields, messages: undefined }).slice(0, -1)},"messages":[`),
    ...messages.map((list, index) => (index === 0 ? list.subarray(','.length) : list)),
    Buffer.from(']}'),
  ];
}

/** Each with a comma before it. */
function items(messages: readonly object[]): string {
  return messages.map((message) => `,${JSON.stringify(message)}`).join('');
}

/** Bytes are only ever added, so a request that is still being sent keeps its own. */
class Transcript {
  private turns: readonly PromptMessage[] = [];
  private bytes = Buffer.alloc(0);
  private length = 0;

  constructor(private readonly terms: string) {}

  leadsTo({ settled, terms }: History): boolean {
    return terms === this.terms && this.turns.every((turn, index) => turn === settled[index]);
  }

  extend({ settled, write }: History): Buffer {
    const added = items(write(settled.slice(this.turns.length)));
    const needed = this.length + Buffer.byteLength(added);
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], needed * 2);
    this.length += this.bytes.write(added, this.length);
    this.turns = settled;
    return this.bytes.subarray(0, this.length);
  }
}
