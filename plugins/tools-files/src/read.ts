import { readFileSync, readSync } from 'node:fs';
import type { ToolContext, ToolResult } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { ALL_LINES, markShown, MAX_EDITABLE_BYTES, stampOf, type LineRange } from '@troupejs/kit/edits';
import { encodingOf, withRegularFile } from '@troupejs/kit/files';
import { isPdf, MAX_PDF_BYTES, pdfText } from '@troupejs/kit/pdf';
import { isBinary } from './binary.ts';
import { numberedLines } from './numbered-lines.ts';
import { findPlace, type Place } from './place.ts';

type Input = StandardTools['read'];

/** 5 MB once it is base64, which is the most that providers take. */
const MAX_IMAGE_BYTES = 3_750_000;
const MAX_NOTEBOOK_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

const IMAGE_SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

export async function read(input: Input, context: ToolContext): Promise<string | ToolResult> {
  const place = await findPlace(input.path, context);
  if (place.stats.isDirectory()) {
    if (input.files_only) throw new Error(`${place.name()} is a folder. Name a file.`);
    return (await import('./list.ts')).list({ path: input.path }, context);
  }
  return withRegularFile(place.realPath, async (file) => {
    // Taken first, so that a file which changes while it is read counts as changed.
    const stamp = place.stats.size <= MAX_EDITABLE_BYTES ? stampOf(chunksOf(file)) : undefined;
    const { result, lines } = await show(file, place, input, context.run.signal);
    if (stamp) markShown(context.run, place.realPath, stamp, lines);
    return result;
  });
}

/** `lines` are those of the file itself that the result holds in full. */
async function show(
  file: number,
  place: Place,
  input: Input,
  signal: AbortSignal,
): Promise<{ result: string | ToolResult; lines?: LineRange }> {
  const [start = Buffer.alloc(0)] = chunksOf(file);
  const signature = start.toString('hex', 0, 12);
  const [mediaType] = Object.entries(IMAGE_SIGNATURES).find(([, pattern]) => pattern.test(signature)) ?? [];
  if (mediaType) {
    if (place.stats.size > MAX_IMAGE_BYTES) throw new Error(`${place.name()} is over 3.75 MB. Scale it down first.`);
    const data = readFileSync(file).toString('base64');
    return { result: { content: [{ type: 'image', mediaType, data }] }, lines: ALL_LINES };
  }
  const rendering = await renderingOf(file, start, place, signal);
  if (rendering !== undefined) return { result: (await numberedLines([rendering], input, signal)).text };
  if (isBinary(start)) throw new Error(`${place.name()} is binary (${place.stats.size} bytes), not text.`);
  const { text, lines } = await numberedLines(textOf(file, start), input, signal);
  return { result: text, lines };
}

/** What is shown in place of a file whose own text would be of no use. */
async function renderingOf(
  file: number,
  start: Buffer,
  place: Place,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (isPdf(start)) {
    if (place.stats.size > MAX_PDF_BYTES) throw new Error(`${place.name()} is over 32 MiB. Split it first.`);
    return pdfText(readFileSync(file), place.name(), signal);
  }
  if (!/\.ipynb$/i.test(place.path) || place.stats.size > MAX_NOTEBOOK_BYTES) return undefined;
  const { cellsOf, renderCells } = await import('./notebook.ts');
  const cells = cellsOf([...textOf(file, start)].join(''));
  return cells && renderCells(cells);
}

/** Each chunk is overwritten by the next, so a file of any size takes little memory. */
function* chunksOf(file: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let position = 0; ;) {
    const length = readSync(file, buffer, { position });
    if (length === 0) return;
    position += length;
    yield buffer.subarray(0, length);
  }
}

function* textOf(file: number, start: Buffer): Generator<string> {
  const decoder = new TextDecoder(encodingOf(start));
  for (const chunk of chunksOf(file)) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}
