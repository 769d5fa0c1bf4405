import { TroupeError, type Catalog, type Diagnostic, type Runtime } from '@troupejs/core';
import { instructionSourceSlot, promptCommandSourceSlot } from './format-services.ts';
import type { FoundInstructions, InstructionSource, PromptCommand, Reading } from './format-services.ts';
import { mcpCatalogueSlot, type McpServer } from './mcp.ts';

type InFormat<T> = T & { readonly format: string };

export interface Survey {
  readonly catalog: Catalog;
  readonly servers: readonly InFormat<McpServer>[];
  readonly commands: readonly PromptCommand[];
  readonly instructions: readonly InFormat<FoundInstructions['instructions'][number]>[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Has every format read all its files, also those that a run reads only when it needs them. It starts nothing. */
export async function readEverything(runtime: Runtime): Promise<Survey> {
  const catalog = await runtime.agents.load();
  const servers = await Promise.all(
    runtime.all(mcpCatalogueSlot).map(async (each) => ({ format: each.format, ...(await each.load()) })),
  );
  const told = await Promise.all(
    runtime.all(instructionSourceSlot).map(async (each) => ({ format: each.format, ...(await instructionsOf(each)) })),
  );
  const listings = await Promise.all(runtime.all(promptCommandSourceSlot).map((source) => source.load()));
  const commands = listings.flatMap((each) => each.commands);
  const ofCommands = await Promise.all(commands.map(problemsOf));

  const all = [
    ...[catalog, ...servers, ...told, ...listings].flatMap((each) => each.diagnostics),
    ...ofCommands.flat(),
  ];
  return {
    catalog,
    servers: servers.flatMap(({ format, servers: found }) => found.map((server) => ({ ...server, format }))),
    commands,
    instructions: told.flatMap(({ format, instructions }) => instructions.map((each) => ({ ...each, format }))),
    // Several sources may read one file, and each reports what is wrong with it.
    diagnostics: [...new Map(all.map((each) => [JSON.stringify([each.path, each.line, each.message]), each])).values()],
  };
}

/** All that a source has, with a file that it cannot read as a diagnostic. */
export async function instructionsOf(source: InstructionSource, when?: Reading): Promise<FoundInstructions> {
  try {
    return (await source.loadAll?.(when)) ?? { instructions: await source.load(), diagnostics: [] };
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    return { instructions: [], diagnostics: [{ severity: 'warning', code: error.code, message: error.message }] };
  }
}

async function problemsOf(command: PromptCommand): Promise<readonly Diagnostic[]> {
  if (command.path === undefined) return [];
  try {
    return (await command.prepare?.(''))?.diagnostics ?? [];
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    return [{ severity: 'error', code: error.code, path: command.path, message: error.message }];
  }
}
