import { writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { MIMEType } from 'node:util';
import type { Run, ToolContext, ToolResult } from '@troupejs/core';
import { maskSecrets, type StandardTools } from '@troupejs/kit/contracts';
import { newKeptFile } from '@troupejs/kit/files';
import { isPdf, MAX_PDF_BYTES, pdfText } from '@troupejs/kit/pdf';
import pLimit from 'p-limit';
import { readBody } from './body.ts';
import { guardedGet } from './guarded-get.ts';
import { realNetwork, type Network } from './network.ts';
import { webUrl } from './web-url.ts';
import { withDeadline } from './with-deadline.ts';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_TIMEOUT_MS = 120_000;
const MAX_CHARACTERS = 40_000;
const ERROR_CHARACTERS = 2000;
const IMAGES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

/** File descriptors belong to the process, and so does this limit. A page's time starts when its turn has come. */
const inTurn = pLimit(8);

export function fetchPage(...call: Parameters<typeof fetchNow>): Promise<ToolResult | string> {
  return inTurn(fetchNow, ...call);
}

function fetchNow(
  { url: given, format = 'markdown', timeout_ms }: StandardTools['web_fetch'],
  context: ToolContext,
  allowPrivate: readonly string[],
  network: Network = realNetwork(context.run.services.environment.env),
): Promise<ToolResult | string> {
  const { run } = context;
  const first = webUrl(given);
  const permits = ({ href }: URL): Promise<boolean> => context.permits({ type: 'network', target: href });
  return withDeadline(first.host, Math.min(timeout_ms || DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS), run, async (signal) => {
    const { url, response } = await guardedGet(first, { network, allowPrivate, signal, permits });
    const { statusCode = 0 } = response;
    const type = typeOf(response);
    // Part of a PDF cannot be read, and many servers do not say that they send one.
    const most = ['pdf', 'octet-stream'].includes(type.subtype) ? MAX_PDF_BYTES : undefined;
    const { bytes, isCut } = await readBody(response, most).finally(() => response.destroy());
    if (isCut && isPdf(bytes))
      throw new Error(`${url.href} is a PDF of over ${bytes.length / 1024 ** 2} MiB, which is the most.`);
    if (statusCode < 300 && IMAGES.includes(type.essence) && !isCut) {
      return { content: [{ type: 'image', mediaType: type.essence, data: bytes.toString('base64') }] };
    }
    const text = await (isPdf(bytes) ? pdfText(bytes, url.href, signal) : asText(bytes, type, format, url));
    if (statusCode >= 300) throw new Error(`${url.href} answered ${statusCode}.\n${text.slice(0, ERROR_CHARACTERS)}`);
    return [
      url.href === first.href ? '' : `[Redirected to ${url.href}]`,
      (await shortened(text, run)) || '[The page has no text. It may need a browser to run its scripts.]',
      isCut ? `[Only the first ${bytes.length / 1024 ** 2} MiB of the page were read.]` : '',
    ]
      .filter(Boolean)
      .join('\n');
  });
}

function typeOf({ headers }: IncomingMessage): MIMEType {
  try {
    return new MIMEType(headers['content-type'] ?? '');
  } catch {
    return new MIMEType('text/plain');
  }
}

async function asText(bytes: Buffer, type: MIMEType, format: 'markdown' | 'text' | 'html', url: URL): Promise<string> {
  const text = new TextDecoder(type.params.get('charset') || 'utf-8').decode(bytes);
  if (type.subtype === 'pdf' || text.includes('\0')) throw new Error(`${url.href} is not text: it is ${type.essence}.`);
  const isHtml = ['html', 'xhtml+xml'].includes(type.subtype);
  return isHtml && format !== 'html' ? (await import('./html.ts')).convertHtml(text, format, url) : text;
}

async function shortened(text: string, { services }: Run): Promise<string> {
  if (text.length <= MAX_CHARACTERS) return text;
  const file = newKeptFile('output', 'page.txt', services.environment);
  const masked = maskSecrets(services, text);
  await writeFile(file, masked, { mode: 0o600 });
  return `${masked.slice(0, MAX_CHARACTERS).toWellFormed()}\n[The page goes on. All of it is in ${file}]`;
}
