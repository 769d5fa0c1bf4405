import type { StandardTools } from '@troupejs/kit/contracts';
import type { Draft } from '@troupejs/kit/edits';
import { asByteText, bytesOf, encoded } from './byte-text.ts';

export async function write(draft: Draft, { path, content }: StandardTools['write']): Promise<void> {
  const text = asByteText(path, (await draft.read(path)) ?? Buffer.alloc(0));
  const body = text.eol === '\r\n' ? content.replace(/\r?\n/g, '\r\n') : content;
  await draft.replace(path, bytesOf(text, encoded(body)));
}
