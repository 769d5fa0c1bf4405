import type { Message } from '@troupejs/core';
import { codeBlock, inlineCode, oneLine, plainText, textOf } from '@troupejs/kit/text';
import { headline, type Transcript } from './transcript.ts';

/** HTML, an image, or a definition that would change links elsewhere. No quotation contains these. */
const REACHES_OUT = /<[!?/a-z]|!\[|\]:/i;
/** A fence, which may never close, or a heading, which could pass for another turn. */
const OPENS_BLOCK = /```|~~~|^\s*(#|=+\s*$|-+\s*$)/m;

export function asMarkdown(transcript: Transcript, depth = 0): string {
  const title = `# ${'Subagent: '.repeat(Math.min(depth, 1))}${asWords(headline(transcript))}`;
  const children = transcript.children.map((child) => asMarkdown(child, depth + 1));
  return [title, ...transcript.messages.flatMap(blocksOf), ...children].join('\n\n');
}

function blocksOf(message: Message): string[] {
  // Cleaned first, because dropping a control character later could join two runs of backticks.
  const text = plainText(textOf(message));
  if (message.role === 'user') return [message.meta ? '## Troupe' : '## User', contained(text)];
  if (message.role === 'tool') {
    return [`${message.isError ? 'Error from' : 'Result of'} ${asWords(message.name)}:`, codeBlock(text)];
  }
  const calls = message.content.filter((part) => part.type === 'tool-call');
  const shown = calls.flatMap(({ name, input }) => [
    `Call of ${asWords(name)}:`,
    codeBlock(plainText(JSON.stringify(input, null, 2))),
  ]);
  return ['## Agent', ...(text ? [contained(text)] : []), ...shown];
}

/** A message keeps its own Markdown where it can, but never changes how the rest is read. */
function contained(text: string): string {
  if (REACHES_OUT.test(text)) return codeBlock(text);
  return OPENS_BLOCK.test(text) ? `> ${text.replaceAll('\n', '\n> ')}` : text;
}

function asWords(text: string): string {
  const line = oneLine(text, 300);
  return /[<[`*]/.test(line) ? inlineCode(line) : line;
}
