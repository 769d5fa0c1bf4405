import type { Result } from '@modelcontextprotocol/sdk/types.js';
import { oneLine } from '@troupejs/kit/text';
import { isObject } from '@troupejs/kit/tools';
import type { RemoteTool } from './listing.ts';
import { readPages } from './pages.ts';
import type { Ask } from './peer.ts';

const MOST_RESOURCES = 500;

/** A server's resources are two more of its tools, so every rule about that server holds for them too. */
export const RESOURCE_TOOLS: readonly RemoteTool[] = [
  {
    name: 'list_resources',
    description: 'Lists the resources of this server, each with its URI.',
    parameters: { type: 'object', properties: {} },
    readOnly: true,
    serve: (_, ask) => listResources(ask),
  },
  {
    name: 'read_resource',
    description: 'Reads a resource of this server.',
    parameters: { type: 'object', properties: { uri: { type: 'string' } }, required: ['uri'] },
    readOnly: true,
    async serve(input, ask) {
      const { contents } = await ask('resources/read', { uri: (input as { uri: string }).uri });
      return { content: [contents].flat().map((resource) => ({ type: 'resource', resource })) };
    },
  },
];

async function listResources(ask: Ask): Promise<Result> {
  const { items, isEndless } = await readPages(ask, 'resources/list', 'resources', MOST_RESOURCES);
  // Many servers with resources do not know this method.
  const templates = await readPages(ask, 'resources/templates/list', 'resourceTemplates', MOST_RESOURCES).catch(
    () => undefined,
  );
  const lines = [...(templates?.items ?? []), ...items].filter(isObject).map(describe);
  const cut = isEndless || lines.length > MOST_RESOURCES ? ['[There are more.]'] : [];
  const text = [...lines.slice(0, MOST_RESOURCES), ...cut].join('\n') || 'It has no resources.';
  return { content: [{ type: 'text', text }] };
}

function describe({ uri, uriTemplate, name, description }: Readonly<Record<string, unknown>>): string {
  const texts = [uri ?? uriTemplate, name, description].filter((each) => typeof each === 'string');
  return texts.map((text, index) => oneLine(text, index === 0 ? 2000 : 200)).join(' | ');
}
