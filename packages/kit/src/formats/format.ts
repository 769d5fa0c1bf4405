import { phases, slots } from '@troupejs/core';
import type { Awaitable, Host, LoadResult, Middleware, Services, Vocabulary } from '@troupejs/core';
import { instructionSourceSlot, promptCommandSourceSlot, skillSourceSlot } from '../contracts/format-services.ts';
import type { Instruction, InstructionSource, Invocation } from '../contracts/format-services.ts';
import type { PromptCommand, Reading, SkillSource } from '../contracts/format-services.ts';
import { hookDialectSlot, type HookDialect } from '../contracts/hooks.ts';
import { mcpCatalogueSlot, type McpServer } from '../contracts/mcp.ts';
import { narrowerSlot, type Narrower } from '../contracts/narrowing.ts';
import type { PermissionLayer } from '../contracts/permissions.ts';
import { inventorySlot, type SetUp } from '../contracts/set-up.ts';
import { agentWriterSlot, type AgentWriter } from '../contracts/writer.ts';
import { bind, requireUnblocked } from '../powers/index.ts';
import { isDefinition } from './definition.ts';
import type { Field, Place } from './field.ts';
import { presenceOf, warnOfIgnoredKeys, type Footprint } from './footprint.ts';
import { FormatReader } from './reader.ts';

export interface FormatAgents extends Omit<LoadResult, 'diagnostics' | 'setUp'> {
  /** What its settings say. It binds the format's agents and their descendants, and the default agent adopts it. */
  readonly setUp?: Omit<SetUp, 'format' | 'presence'>;
  /** The settings files that were read, whose keys the footprint accounts for. */
  readonly settings?: readonly Field[];
}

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
  /** Instructions that may wait for a file. One that cannot be read is reported, and takes no other with it. */
  readonly rules?: (reader: FormatReader) => Awaitable<readonly Instruction[]>;
  /** Those that a folder of the project holds for the files below it. */
  readonly rulesIn?: (reader: FormatReader, folder: Place) => Awaitable<readonly Instruction[]>;
  /** Reads a skill's file as one of the format's commands. */
  readonly prepareSkill?: (reader: FormatReader, place: Place, argument: string) => Promise<Invocation>;
  /** Whether any of its commands may be `forModel`. */
  readonly offersCommands?: boolean;
  /** A plugin that gives this also lists the hooks plugin under `brings`. */
  readonly hooks?: Omit<HookDialect, 'format'>;
  readonly footprint?: Footprint;
  readonly commands?: (reader: FormatReader) => Promise<readonly PromptCommand[]>;
  readonly writer?: AgentWriter;
  /** Loaded only by `agent tighten`. */
  readonly narrower?: () => Promise<Narrower>;
}

/** Puts each part of a format in its slot. */
export function addFormat(host: Host, parts: Format): void {
  const { name: format, vocabulary, servers, skills, prepareSkill, commands, hooks, footprint, writer } = parts;
  host.add(slots.loader, (services) => ({
    format,
    vocabulary,
    load: () => reporting(services, (reader) => loadBound(parts, reader)),
  }));
  host.add(slots.middleware, () => refuseBlocked(format));
  if (writer) host.add(agentWriterSlot, () => writer);
  const { narrower } = parts;
  if (narrower) host.add(narrowerSlot, () => ({ format, load: narrower }));
  if (hooks) host.add(hookDialectSlot, () => ({ ...hooks, format }));
  if (parts.instructions || parts.rules || parts.rulesIn) {
    host.add(instructionSourceSlot, (services) => instructionSourceOf(parts, services));
  }
  if (servers) {
    host.add(mcpCatalogueSlot, (services) => ({
      format,
      load: () => reporting(services, async (reader) => ({ servers: await servers(reader) })),
    }));
  }
  if (commands) {
    host.add(promptCommandSourceSlot, (services) => ({
      offersSkillsTo: parts.offersCommands ? format : undefined,
      load: (when) => reporting(services, async (reader) => ({ commands: await commands(reader) }), when),
    }));
  }
  if (skills) {
    host.add(skillSourceSlot, (services) => ({
      format,
      folders: async () => skills(new FormatReader(services)),
      prepare: prepareSkill && ((place, argument) => prepareSkill(new FormatReader(services), place, argument)),
    }));
  }
  if (footprint) {
    host.add(inventorySlot, (services) => ({
      format,
      async list() {
        const reader = new FormatReader(services);
        const { settings = [] } = await parts.agents(reader);
        return (await import('./inventory.ts')).takeInventory(format, footprint, settings, reader);
      },
    }));
  }
}

async function loadBound(parts: Format, reader: FormatReader): Promise<Omit<LoadResult, 'diagnostics'>> {
  const { name: format, vocabulary, footprint } = parts;
  const { agents, settings = [], setUp: written = {}, ...rest } = await parts.agents(reader);
  if (footprint) for (const file of settings) warnOfIgnoredKeys(file, footprint);
  const permissions = written.permissions
    ?.filter((layer) => layer.length > 0)
    .map((layer) => spelled(layer, vocabulary));
  const setUp: SetUp = { ...written, format, permissions, presence: footprint && presenceOf(footprint, reader) };
  return { ...rest, setUp, agents: agents.map((agent) => (isDefinition(agent) ? bind(agent, [setUp]) : agent)) };
}

/** These rules also bind agents whose formats have other names for MCP tools. */
function spelled(layer: PermissionLayer, { mcpName = 'mcp__{server}__{tool}' }: Vocabulary): PermissionLayer {
  return layer.map((rule) =>
    rule.effect === 'mcp' && rule.subject?.type === 'wildcard'
      ? { ...rule, subject: { ...rule.subject, mcpName } }
      : rule,
  );
}

function instructionSourceOf(
  { name: format, instructions, rules, rulesIn }: Format,
  services: Services,
): InstructionSource {
  const readAll = async (reader: FormatReader): Promise<Instruction[]> => [
    ...((await instructions?.(reader)) ?? []),
    ...((await rules?.(reader)) ?? []),
  ];
  return {
    format,
    load: async () => (await readAll(new FormatReader(services))).filter(({ paths }) => paths === undefined),
    loadAll: (when) => reporting(services, async (reader) => ({ instructions: await readAll(reader) }), when),
    loadIn: (path) =>
      reporting(services, async (reader) => ({
        instructions: (await rulesIn?.(reader, { path, scope: 'project' })) ?? [],
      })),
  };
}

function refuseBlocked(format: string): Middleware {
  return {
    name: `format-${format}`,
    order: phases.admit,
    run({ agent }, next) {
      if (agent.source.format === format) requireUnblocked(agent);
      return next();
    },
  };
}

async function reporting<T>(
  services: Services,
  read: (reader: FormatReader) => Promise<T>,
  when?: Reading,
): Promise<T & Pick<LoadResult, 'diagnostics'>> {
  const reader = new FormatReader(services, when?.atStart);
  return { ...(await read(reader)), diagnostics: reader.diagnostics };
}
