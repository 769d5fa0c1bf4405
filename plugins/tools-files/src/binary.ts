import { encodingOf } from '@troupejs/kit/files';

/** By its start. A stray NUL, such as a separator in source code, does not make text binary. */
export function isBinary(bytes: Buffer): boolean {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes.subarray(0, 8192), { stream: true });
  const nuls = text.split('\0').length - 1;
  return nuls > 0 && (nuls * 20 > text.length || text.includes('\ufffd'));
}
