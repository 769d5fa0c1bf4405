// Files are changed as strings of one character for each byte, so that bytes which are not UTF-8 pass through intact.

const BOM = '\xef\xbb\xbf';

export interface ByteText {
  readonly bom: string;
  readonly body: string;
  /** The line end that most lines have. */
  readonly eol: '\n' | '\r\n';
}

export function asByteText(bytes: Buffer): ByteText {
  const all = bytes.toString('latin1');
  const bom = all.startsWith(BOM) ? BOM : '';
  const isMostlyCrlf = positionsOf('\r\n', all).length * 2 > positionsOf('\n', all).length;
  return { bom, body: all.slice(bom.length), eol: isMostlyCrlf ? '\r\n' : '\n' };
}

/** The file that an edit starts from. Throws when there is none, or when it is not text. */
export function editableText(path: string, bytes: Buffer | undefined): ByteText {
  if (!bytes) throw new Error(`${path} does not exist.`);
  if (bytes.includes(0)) throw new Error(`${path} is binary or UTF-16, so it cannot be edited as text.`);
  return asByteText(bytes);
}

export function bytesOf({ bom }: ByteText, body: string): Buffer {
  return Buffer.from(body.startsWith(BOM) ? body : bom + body, 'latin1');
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
