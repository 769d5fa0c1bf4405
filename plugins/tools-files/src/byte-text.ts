// Files are changed as strings of one character for each byte, so that bytes which are not UTF-8 pass through intact.
import { isUtf8 } from 'node:buffer';
import { encodingOf } from '@troupejs/kit/files';
import { isBinary } from './binary.ts';

const BOM = '\xef\xbb\xbf';
/** In an encoding such as Shift JIS, a character may end in a byte that is a letter or a sign in ASCII. */
const FOREIGN = /[\x80-\xff]+[\x40-\x7e]?/g;

export interface ByteText {
  readonly path: string;
  /** A UTF-16 file is held as UTF-8, and turned back when it is saved. */
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'unknown';
  readonly bom: string;
  readonly body: string;
  /** The line end that most lines have. */
  readonly eol: '\n' | '\r\n';
}

export function asByteText(path: string, bytes: Buffer): ByteText {
  const marked = encodingOf(bytes);
  const utf8 = marked === 'utf-8' ? bytes : Buffer.from(new TextDecoder(marked, { ignoreBOM: true }).decode(bytes));
  const isExact = marked === 'utf-8' ? isUtf8(bytes) : inEncoding(marked, utf8).equals(bytes);
  const all = (isExact ? utf8 : bytes).toString('latin1');
  const bom = all.startsWith(BOM) ? BOM : '';
  const isMostlyCrlf = positionsOf('\r\n', all).length * 2 > positionsOf('\n', all).length;
  return {
    path,
    encoding: isExact ? marked : 'unknown',
    bom,
    body: all.slice(bom.length),
    eol: isMostlyCrlf ? '\r\n' : '\n',
  };
}

/** The file that an edit starts from. Throws when there is none, or when it is not text. */
export function editableText(path: string, bytes: Buffer | undefined): ByteText {
  if (!bytes) throw new Error(`${path} does not exist.`);
  const text = asByteText(path, bytes);
  if (isBinary(bytes) || (text.encoding === 'unknown' && bytes.includes(0))) {
    throw new Error(`${path} is binary, so it cannot be edited as text.`);
  }
  return text;
}

/** The file with a new body. Throws where that would put one encoding into another. */
export function bytesOf(text: ByteText, body: string): Buffer {
  const { encoding, bom } = text;
  const foreignIn = (each: string): string => each.match(FOREIGN)?.join('\n') ?? '';
  if (encoding === 'unknown' && foreignIn(body) !== '' && foreignIn(body) !== foreignIn(text.body)) {
    throw new Error(
      `${text.path} is not UTF-8, and does not say what it is, so only its ASCII text can be changed. Nothing was written. Keep to ASCII, or ask the user to convert the file.`,
    );
  }
  return inEncoding(encoding, Buffer.from(body.startsWith(BOM) ? body : bom + body, 'latin1'));
}

function inEncoding(encoding: ByteText['encoding'], utf8: Buffer): Buffer {
  if (encoding === 'utf-8' || encoding === 'unknown') return utf8;
  const little = Buffer.from(utf8.toString(), 'utf16le');
  return encoding === 'utf-16le' ? little : little.swap16();
}

/** The reverse of `encoded`. */
export function decoded(body: string): string {
  return Buffer.from(body, 'latin1').toString();
}

/** Text from the model, in the same form. */
export function encoded(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function positionsOf(part: string, text: string): number[] {
  const positions = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) positions.push(at);
  return positions;
}
