import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

const MAX_BYTES = 3 * 1024 * 1024;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** The start of a body, counted after decompression. The connection is closed as soon as that much has come. */
export async function readBody(
  response: IncomingMessage,
  most = MAX_BYTES,
): Promise<{ bytes: Buffer; isCut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompressed(response) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > most) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, most)), isCut: size > most };
}

function decompressed(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding === 'identity') return response;
  const create = DECOMPRESSORS.get(encoding);
  if (!create) throw new Error(`The page is compressed with "${encoding}", which cannot be read.`);
  // An error reaches the reader through the last stream.
  return pipeline(response, create(), () => undefined);
}
