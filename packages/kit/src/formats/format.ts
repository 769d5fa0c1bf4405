import { phases, slots, TroupeError } from '@troupejs/core';
import type { Awaitable, Host, LoadResult, Middleware, Services, Vocabulary } from '@troupejs/core';
import { instructionSourceSlot, promptCommandSourceSlot, skillSourceSlot } from '../contracts/format-services.ts';
import type { InstructionSource, PromptCommand, SkillSource } from '../contracts/format-services.ts';
import { mcpCatalogueSlot, type McpServer } from '../contracts/mcp.ts';
import { agentWriterSlot, type AgentWriter } from '../contracts/writer.ts';
import { FormatReader } from './reader.ts';

export type FormatAgents = Omit<LoadResult, 'diagnostics'>;
export type SkillFolders = Awaited<ReturnType<SkillSource['folders']>>;
export type Instructions = Awaited<ReturnType<InstructionSource['load']>>;

/** All that one tool keeps in files. Each part gets a new reader every time, and reports through its fields. */
export interface Format {
  readonly name: string;
  readonly vocabulary: Vocabulary;
  readonly agents: (reader: FormatReader) => Promise<FormatAgents>;
  readonly servers?: (reader: FormatReader) => Promise<readonly McpServer[]>;
  readonly skills?: (reader: FormatReader) => Awaitable<SkillFolders>;
  readonly instructions?: (reader: FormatReader) => Awaitable<Instructions>;
  readonly commands?: (reader: FormatReader) => Promise<readonly PromptCommand[]>;
  readonly writer?: AgentWriter;
}

/** Puts each part of a format in its slot. */
export function addFormat(host: Host, { name: format, vocabulary, ...parts }: Format): void {
  const { agents, servers, skills, instructions, commands, writer } = parts;
  host.add(slots.loader, (services) => ({ format, vocabulary, load: () => reporting(services, agents) }));
  host.add(slots.middleware, () => refuseBlocked(format));
  if (writer) host.add(agentWriterSlot, () => writer);
  if (servers) {
    host.add(mcpCatalogueSlot, (services) => ({
      format,
      load: () => reporting(services, async (reader) => ({ servers: await servers(reader) })),
    }));
  }
  if (commands) {
    host.add(promptCommandSourceSlot, (services) => ({
      load: () => reporting(services, async (reader) => ({ commands: await commands(reader) })),
    }));
  }
  if (skills) {
    host.add(skillSourceSlot, (services) => ({ format, folders: async () => skills(new FormatReader(services)) }));
  }
  if (instructions) {
    host.add(instructionSourceSlot, (services) => ({
      format,
      load: async () => instructions(new FormatReader(services)),
    }));
  }
}

function refuseBlocked(format: string): Middleware {
  return {
    name: `format-${format}`,
    order: phases.admit,
    run({ agent: { name, source, blocked } }, next) {
      if (source.format !== format || blocked === undefined) return next();
      throw new TroupeError(
        'blocked-agent',
        `agent "${name}" cannot start (${source.path ?? source.note}): ${blocked}`,
      );
    },
  };
}

async function reporting<T>(
  services: Services,
  read: (reader: FormatReader) => Promise<T>,
): Promise<T & Pick<LoadResult, 'diagnostics'>> {
  const reader = new FormatReader(services);
  return { ...(await read(reader)), diagnostics: reader.diagnostics };
}
