import { isDeepStrictEqual } from 'node:util';
import { ContentBlockSchema, type Result } from '@modelcontextprotocol/sdk/types.js';
import type { ContentPart, ToolResult } from '@troupejs/core';

const LONGEST_TEXT = 100_000;
const MOST_IMAGES = 10;
/** In base64. One image that a provider refuses would fail every later request. */
const LARGEST_IMAGE = 5 * 1024 * 1024;
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;

export function toToolResult({ content, structuredContent, isError }: Result): ToolResult {
  const parts = (Array.isArray(content) ? content : []).map(toPart);
  const images = parts.filter((part) => typeof part !== 'string');
  const texts = parts.filter((part) => typeof part === 'string');
  // The text should repeat it, but may be only a summary.
  const isNew =
    structuredContent !== undefined &&
    structuredContent !== null &&
    !texts.some((text) => spells(text, structuredContent));
  if (isNew) texts.push(JSON.stringify(structuredContent));
  if (images.length > MOST_IMAGES) texts.push(`[Only the first ${MOST_IMAGES} of ${images.length} images are shown.]`);
  const text = shorten(texts.join('\n'));
  return { content: [{ type: 'text', text }, ...images.slice(0, MOST_IMAGES)], isError: isError === true };
}

function spells(text: string, value: unknown): boolean {
  // Servers also wrap a plain text in an object of one field.
  if (isDeepStrictEqual(Object.values(value as object), [text])) return true;
  try {
    return isDeepStrictEqual(JSON.parse(text), value);
  } catch {
    return false;
  }
}

function toPart(item: unknown): string | ContentPart {
  const block = ContentBlockSchema.safeParse(item).data;
  switch (block?.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return toMedia(block.data, block.mimeType);
    case 'resource_link':
      return `[Link to ${block.name}: ${block.uri}] ${block.description ?? ''}`.trimEnd();
    case 'resource':
      return 'text' in block.resource
        ? `[${block.resource.uri}]\n${block.resource.text}`
        : toMedia(block.resource.blob, block.resource.mimeType);
    default:
      return `[Content of an unknown kind: ${JSON.stringify(item).slice(0, 500)}]`;
  }
}

function toMedia(data: string, mediaType = 'binary data'): string | ContentPart {
  if (IMAGE_TYPES.test(mediaType) && data.length <= LARGEST_IMAGE) return { type: 'image', mediaType, data };
  return `[${Buffer.byteLength(data, 'base64')} bytes of ${mediaType}, which cannot be shown.]`;
}

function shorten(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT).toWellFormed()}\n[${text.length - LONGEST_TEXT} more characters were cut. Ask for less at once.]`;
}
