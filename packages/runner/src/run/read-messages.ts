import { addAbortSignal, type Readable } from 'node:stream';
import { messageOf, TroupeError, type ContentPart, type RunRequest } from '@troupejs/core';
import type { CommandContext } from '@troupejs/kit/contracts';
import { encodingOf } from '@troupejs/kit/files';
import { textOf } from '@troupejs/kit/text';
import * as z from 'zod/mini';

/** More than for plain input, because a line may hold images. */
const LONGEST_LINE_MIB = 16;
const EXAMPLE = '{"type":"user","message":{"role":"user","content":"Fix the test"}}';

const partSchema = z.union([
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('image'),
    source: z.object({ media_type: z.string().check(z.startsWith('image/')), data: z.string() }),
  }),
]);
const lineSchema = z.object({
  type: z.literal('user'),
  message: z.object({ role: z.optional(z.literal('user')), content: z.union([z.string(), z.array(partSchema)]) }),
});

/** The arguments, if there are any, and then one message for each line of standard input, as it arrives. */
export async function* readMessages({ args, terminal, signal }: CommandContext): AsyncIterable<RunRequest['prompt']> {
  const typed = args.join(' ').trim();
  if (typed) yield typed;
  let [number, isEmpty] = [0, typed === ''];
  for await (const line of linesOf(addAbortSignal(signal, terminal.stdin as Readable))) {
    number++;
    if (line.trim() === '') continue;
    isEmpty = false;
    yield toPrompt(line, number);
  }
  if (isEmpty) throw new TroupeError('usage', `There is no prompt. Pipe in one message a line, such as ${EXAMPLE}`);
}

/** `readline` has no limit, and would keep all of an endless line. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncIterable<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let pending = '';
  for await (const chunk of input) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const [first, ...rest] = decoder.decode(chunk, { stream: true }).split('\n');
    pending += first;
    if (pending.length > LONGEST_LINE_MIB * 1024 * 1024) {
      const message = `A line of the input is over ${LONGEST_LINE_MIB} MiB. Save its text, and name the file in the message.`;
      throw new TroupeError('usage', message);
    }
    for (const next of rest) {
      yield pending;
      pending = next;
    }
  }
  yield pending;
}

function toPrompt(line: string, number: number): RunRequest['prompt'] {
  const refusal = (problem: string): TroupeError =>
    new TroupeError('usage', `Line ${number} of the input ${problem}. Give one message a line, such as ${EXAMPLE}`);
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (error) {
    throw refusal(`is not JSON (${messageOf(error)})`);
  }
  const { data, error } = lineSchema.safeParse(json);
  if (!data) {
    const place = error.issues[0]?.path.join('.');
    throw refusal(`is not a user's message of text and images${place ? ` (see its "${place}")` : ''}`);
  }
  const { content } = data.message;
  const parts = typeof content === 'string' ? content : content.map(toPart);
  if (Array.isArray(parts) && parts.some(({ type }) => type === 'image')) return parts;
  const text = textOf({ content: parts });
  if (text.trim() === '') throw refusal('is an empty message');
  return text;
}

function toPart(part: z.infer<typeof partSchema>): ContentPart {
  return part.type === 'text' ? part : { type: 'image', mediaType: part.source.media_type, data: part.source.data };
}
