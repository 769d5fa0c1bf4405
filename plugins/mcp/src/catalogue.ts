import type { Diagnostic, Services } from '@troupejs/core';
import { mcpCatalogueSlot, type McpCatalogue, type McpServer } from '@troupejs/kit/contracts';
import { expandVariables, FormatReader, readServer, types, type Field } from '@troupejs/kit/formats';

export interface Configured {
  readonly servers: readonly McpServer[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The servers under `mcpServers` in Troupe's own configuration. */
export function ownServers(services: Services): McpCatalogue {
  return {
    format: 'troupe',
    async load() {
      const reader = new FormatReader(services);
      const servers = Object.entries(services.environment.settings.mcpServers ?? {}).map(
        ([name, { entry, ...place }]) => readOwnServer(reader, reader.data(place, { [name]: entry }).get(name)),
      );
      return { servers, diagnostics: reader.diagnostics };
    },
  };
}

function readOwnServer(reader: FormatReader, field: Field): McpServer {
  const server = readServer(reader, field, { expand: expandVariables(reader.environment.env), untypedUrl: 'auto' });
  const more = {
    required: field.get('required').strict(types.flag),
    startupTimeoutMs: field.get('startupTimeoutMs').strict(types.count),
    callTimeoutMs: field.get('callTimeoutMs').strict(types.count),
    includeTools: field.get('includeTools').strict(types.names),
    excludeTools: field.get('excludeTools').strict(types.names),
  };
  return { ...server, ...more, off: field.failure === undefined ? server.off : 'disabled' };
}

/** Every configuration's servers, with those of `format` first. A name may come more than once. */
export async function loadConfigured(services: Services, format?: string): Promise<Configured> {
  const catalogues = services
    .all(mcpCatalogueSlot)
    .toSorted((a, b) => Number(b.format === format) - Number(a.format === format));
  const loaded = await Promise.all(catalogues.map((catalogue) => catalogue.load()));
  return { servers: loaded.flatMap((each) => each.servers), diagnostics: loaded.flatMap((each) => each.diagnostics) };
}

/** What a server is, whichever file defines it. */
export function identityOf({ origin: _origin, ...server }: McpServer): string {
  return JSON.stringify(server);
}
