import { read as readAt, readFileSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import type { ToolContext, ToolResult } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { markSeen, MAX_EDITABLE_BYTES } from '@troupejs/kit/edits';
import { withRegularFile } from '@troupejs/kit/files';
import { Page } from './page.ts';
import { findPlace, type Place } from './place.ts';
import { recordsOf } from './records.ts';

const MAX_LINES = 2000;
const LONGEST_LINE = 10_000;
const TIMEOUT_MS = 30_000;
/** 5 MB once it is base64, which is the most that providers take. */
const MAX_IMAGE_BYTES = 3_750_000;

const IMAGE_SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

export async function read(input: StandardTools['read'], context: ToolContext): Promise<string | ToolResult> {
  const place = await findPlace(input.path, context);
  if (place.stats.isDirectory()) {
    if (input.files_only) throw new Error(`${place.name()} is a folder. Name a file.`);
    return (await import('./list.ts')).list({ path: input.path }, context);
  }
  return withRegularFile(place.realPath, async (file) => {
    // A file that can be changed is read in one piece, so that what is noted as seen is what was shown.
    const whole = place.stats.size <= MAX_EDITABLE_BYTES ? readFileSync(file) : undefined;
    if (whole) markSeen(context.run, place.realPath, whole);
    const start = whole?.subarray(0, 8192) ?? startOf(file);
    const signature = start.toString('hex', 0, 12);
    const [mediaType] = Object.entries(IMAGE_SIGNATURES).find(([, pattern]) => pattern.test(signature)) ?? [];
    if (mediaType) return image(place, mediaType, whole);
    if (start.includes(0))
      throw new Error(`${place.name()} is binary or UTF-16 (${place.stats.size} bytes), not UTF-8 text.`);
    const chunks = whole ? [whole.toString()] : piecesOf(file);
    return numberedLines(chunks, input, context.run.signal);
  });
}

function startOf(file: number): Buffer {
  const buffer = Buffer.alloc(8192);
  return buffer.subarray(0, readSync(file, buffer, { position: 0 }));
}

/** A stream would read ahead, and could still be reading when the descriptor is closed. */
async function* piecesOf(file: number): AsyncIterable<string> {
  const [buffer, decoder] = [Buffer.alloc(64 * 1024), new StringDecoder()];
  for (;;) {
    const { bytesRead } = await promisify(readAt)(file, buffer, 0, buffer.length, null);
    if (bytesRead === 0) return yield decoder.end();
    yield decoder.write(buffer.subarray(0, bytesRead));
  }
}

function image(place: Place, mediaType: string, bytes: Buffer | undefined): ToolResult {
  if (!bytes || bytes.length > MAX_IMAGE_BYTES)
    throw new Error(`${place.name()} is over 3.75 MB. Scale it down first.`);
  return { content: [{ type: 'image', mediaType, data: bytes.toString('base64') }] };
}

async function numberedLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  { offset = 1, limit = MAX_LINES }: StandardTools['read'],
  signal: AbortSignal,
): Promise<string> {
  const first = Math.max(offset, 1);
  const page = new Page(limit > 0 ? Math.min(limit, MAX_LINES) : MAX_LINES);
  const deadline = performance.now() + TIMEOUT_MS;
  let number = 0;
  for await (const lines of recordsOf(chunks, '\n', LONGEST_LINE)) {
    signal.throwIfAborted();
    if (performance.now() > deadline) throw new Error('Reading took more than 30 s. Search the file instead.');
    for (const line of lines) {
      if (++number >= first && !page.add(`${number}\t${shown(line, number)}`)) break;
    }
    if (page.overflowed) break;
  }
  const empty = number === 0 ? 'The file is empty.' : `The file ends at line ${number}.`;
  return page.text({ empty, more: `The file goes on at line ${number}.` });
}

function shown(line: string, number: number): string {
  if (line.length > LONGEST_LINE)
    return `${line.slice(0, LONGEST_LINE).toWellFormed()} [The rest of this line is cut.]`;
  return (number === 1 ? line.replace(/^\ufeff/, '') : line).replace(/\r$/, '');
}
