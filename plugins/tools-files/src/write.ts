import { isUtf8 } from 'node:buffer';
import type { StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { asByteText, bytesOf, encoded } from './byte-text.ts';

export async function write(draft: Draft, { path, content }: StandardTools['write']): Promise<void> {
  const before = (await draft.read(path)) ?? Buffer.alloc(0);
  if (content.includes('\ufffd') && !isUtf8(before)) {
    throw new Error(`${path} is not UTF-8, and this would destroy the bytes shown as \ufffd. Change only parts of it.`);
  }
  const text = asByteText(before);
  const body = text.eol === '\r\n' ? content.replace(/\r?\n/g, '\r\n') : content;
  await draft.replace(path, bytesOf(text, encoded(body)));
}
