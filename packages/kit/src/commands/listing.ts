import type { Diagnostic, Run, Services } from '@troupejs/core';
import { promptCommandSourceSlot, type Invocation, type PromptCommand } from '../contracts/index.ts';

export interface PromptCommands {
  /** One for each name, which is in lower case and has no spaces. */
  readonly commands: readonly PromptCommand[];
  /** Those that lost their name to an earlier one. Each still answers to `FORMAT:name`, if its format is another. */
  readonly shadowed: readonly PromptCommand[];
  readonly diagnostics: readonly Diagnostic[];
  readonly findUnlisted?: (name: string) => PromptCommand | undefined;
}

/** What the user can start as `/name`. Where several formats have one name, `format`'s comes first. */
export async function listPromptCommands(services: Services, format?: string): Promise<PromptCommands> {
  const { adopt } = services.environment.settings;
  const loaded = await Promise.all(services.all(promptCommandSourceSlot).map((source) => source.load()));
  const isForeign = (command: PromptCommand): boolean => command.format !== undefined && command.format !== format;
  const all = loaded
    .flatMap(({ commands }) => commands)
    .filter((each) => !each.hidden && (!isForeign(each) || (adopt?.includes(each.format ?? '') ?? true)))
    .map((each) => ({ ...each, name: each.name.trim().toLowerCase().replace(/\s+/g, '-'), text: () => each.text() }))
    .sort((a, b) => Number(isForeign(a)) - Number(isForeign(b)));
  const first = new Map(all.toReversed().map((each) => [each.name, each]));
  return {
    commands: all.filter((each) => first.get(each.name) === each),
    shadowed: all.filter((each) => first.get(each.name) !== each),
    diagnostics: loaded.flatMap(({ diagnostics }) => diagnostics),
    findUnlisted: (name) => loaded.map((each) => each.findUnlisted?.(name)).find(Boolean),
  };
}

/** By its name, also after `prompt:` or its format, or by the last part of a name that only one command ends in. */
export function findPromptCommand(
  { commands, shadowed, findUnlisted }: PromptCommands,
  typed: string,
): PromptCommand | undefined {
  const wanted = typed.toLowerCase();
  const endings = commands.filter(({ name }) => name.endsWith(`:${wanted}`));
  return (
    commands.find(({ name }) => name === wanted) ??
    commands.find(({ otherName }) => otherName?.toLowerCase() === wanted) ??
    [...commands, ...shadowed].find(({ name, format }) => [`${format}:${name}`, `prompt:${name}`].includes(wanted)) ??
    (endings.length === 1 ? endings[0] : findUnlisted?.(wanted))
  );
}

/** `undefined` for a message that does not start as a command does. */
export function parseSlash(text: string): { readonly name: string; readonly argument: string } | undefined {
  const [, name, argument = ''] = /^\s*\/(\S+)(?:\s+(.*))?$/s.exec(text) ?? [];
  return name === undefined ? undefined : { name, argument: argument.trim() };
}

export async function prepareCommand(command: PromptCommand, argument: string, run?: Run): Promise<Invocation> {
  if (command.prepare) return command.prepare(argument, run);
  const { agent, model } = command;
  return { agent, model, parts: [[await command.text(), argument].filter(Boolean).join('\n\n')] };
}
