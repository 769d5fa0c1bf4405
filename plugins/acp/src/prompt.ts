import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { TroupeError, type ContentPart } from '@troupejs/core';

/** A link is only named. Reading it is the agent's own call, under its own limits. */
export function toContentPart(block: ContentBlock): ContentPart {
  if (block.type === 'text') return { type: 'text', text: block.text };
  if (block.type === 'image') return { type: 'image', mediaType: block.mimeType, data: block.data };
  if (block.type === 'resource_link') return { type: 'text', text: placeOf(block.uri) };
  if (block.type === 'resource' && 'text' in block.resource) {
    const { uri, text } = block.resource;
    return { type: 'text', text: `<attachment from=${JSON.stringify(placeOf(uri))}>\n${text}\n</attachment>` };
  }
  throw new TroupeError('usage', 'A message can hold text, images and links to files. Remove the other attachment.');
}

/** An editor puts the selected lines in the fragment. */
function placeOf(uri: string): string {
  return uri.startsWith('file:///') ? fileURLToPath(uri) + new URL(uri).hash : uri;
}
