import type { CallOptions, PromptMessage } from '../ai-sdk/protocol.ts';

type Tools = NonNullable<CallOptions['tools']>;
type FunctionTool = Extract<Tools[number], { type: 'function' }>;

/** How a protocol spells what stays the same from one request to the next. */
export interface Spelling {
  /** Names all else that the two functions depend on. */
  readonly terms: string;
  tool(this: void, tool: FunctionTool): object;
  messages(this: void, turns: readonly PromptMessage[]): object[];
}

export interface BodyParts {
  /** All but `tools` and `messages`. */
  readonly fields: object;
  readonly tools: Tools | undefined;
  /** The messages are these three. `settled` are the turns that later requests will send again as they are. */
  readonly before?: readonly object[];
  readonly settled: readonly PromptMessage[];
  readonly after: readonly object[];
}

/** What the last request of a conversation sent, under its first turn. */
const transcripts = new WeakMap<PromptMessage, Transcript>();
const toolLists = new WeakMap<Tools, { readonly terms: string; readonly bytes: Buffer }>();

/** A JSON body, for which only what is new since the last request has to be written. */
export function writeBody({ fields, tools, before = [], settled, after }: BodyParts, spelling: Spelling): Uint8Array[] {
  const lists = [Buffer.from(items(before)), settledBytes(settled, spelling), Buffer.from(items(after))];
  const messages = lists.filter(({ length }) => length > 0);
  return [
    Buffer.from(JSON.stringify({ ...fields, tools: undefined, messages: undefined }).slice(0, -'}'.length)),
    ...(tools ? [toolBytes(tools, spelling)] : []),
    Buffer.from(',"messages":['),
    ...messages.map((list, index) => (index === 0 ? list.subarray(','.length) : list)),
    Buffer.from(']}'),
  ];
}

function toolBytes(tools: Tools, { terms, tool: spell }: Spelling): Buffer {
  const known = toolLists.get(tools);
  if (known?.terms === terms) return known.bytes;
  const spelled = tools.filter((tool) => tool.type === 'function').map(spell);
  const bytes = Buffer.from(`,"tools":${JSON.stringify(spelled)}`);
  toolLists.set(tools, { terms, bytes });
  return bytes;
}

function settledBytes(turns: readonly PromptMessage[], spelling: Spelling): Buffer {
  const [first] = turns;
  const earlier = first && transcripts.get(first);
  const transcript = earlier?.leadsTo(turns, spelling) ? earlier : new Transcript(spelling.terms);
  if (first) transcripts.set(first, transcript);
  return transcript.extend(turns, spelling);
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

  leadsTo(settled: readonly PromptMessage[], { terms }: Spelling): boolean {
    return terms === this.terms && this.turns.every((turn, index) => turn === settled[index]);
  }

  extend(settled: readonly PromptMessage[], { messages }: Spelling): Buffer {
    const added = items(messages(settled.slice(this.turns.length)));
    const needed = this.length + Buffer.byteLength(added);
    if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], needed * 2);
    this.length += this.bytes.write(added, this.length);
    this.turns = settled;
    return this.bytes.subarray(0, this.length);
  }
}
