import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { startProcess } from '../process/index.ts';

export const MAX_PDF_BYTES = 32 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
const MAX_CHARACTERS = 8_000_000;

// A small PDF can keep its parser busy for hours or fill the memory, so that gets a process of its own.
const EXTRACT = `(async () => {
  const { getDocumentProxy } = require(process.argv[1]);
  const bytes = await require('node:stream/consumers').buffer(process.stdin);
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { isEvalSupported: false, verbosity: 0 });
  for (let number = 1, size = 0; number <= pdf.numPages; number++) {
    if (size > ${MAX_CHARACTERS}) return console.log('[The pages from ' + number + ' on are left out: the text is too long.]');
    const { items } = await (await pdf.getPage(number)).getTextContent();
    const words = items.map((item) => (item.str ?? '') + (item.hasEOL ? '\\n' : '')).join('').trim();
    size += words.length;
    console.log('%s', '[Page ' + number + ' of ' + pdf.numPages + ']\\n' + (words || '[It has no text, and may be a picture.]'));
  }
})().catch((error) => { console.error(error.message); process.exit(1); });`;

export function isPdf(start: Buffer): boolean {
  return start.toString('latin1', 0, 5) === '%PDF-';
}

/** The text of a PDF, page by page. `name` is what an error calls it. */
export async function pdfText(bytes: Buffer, name: string, signal: AbortSignal): Promise<string> {
  const parser = createRequire(import.meta.url).resolve('unpdf');
  const args = ['--max-old-space-size=512', '--eval', EXTRACT, parser];
  const group = await startProcess(process.execPath, args, { cwd: '/', env: {}, stdio: 'pipe' });
  const stop = (): void => void group.end(0);
  const timer = setTimeout(stop, TIMEOUT_MS);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    const { stdin, stdout, stderr } = group.child;
    stdin?.end(bytes);
    const [pages, complaint, exit] = await Promise.all([
      text(stdout as Readable),
      text(stderr as Readable),
      group.exited,
    ]);
    signal.throwIfAborted();
    if (exit.code === 0) return pages;
    const cause = exit.code === 1 ? complaint.trim().slice(-200) : 'It takes more than 30 s or 512 MiB.';
    throw new Error(`${name} cannot be read as a PDF: ${cause}`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    await group.end(0);
  }
}
