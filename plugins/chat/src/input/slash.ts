import type { Diagnostic, Runtime } from '@troupejs/core';
import { chatCommandSlot, promptCommandSourceSlot } from '@troupejs/kit/contracts';
import type { ChatCommand, PromptCommand } from '@troupejs/kit/contracts';

export interface Listing {
  readonly commands: readonly (ChatCommand | NamedPrompt)[];
  readonly diagnostics: readonly Diagnostic[];
}

export interface NamedPrompt {
  readonly name: string;
  readonly summary: string;
  readonly prompt: PromptCommand;
}

/** `undefined` when the text is no command, as one that starts with a path is not. */
export function parseCommand(text: string): { readonly name: string; readonly argument: string } | undefined {
  const [, name, argument = ''] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), argument };
}

export function chatCommands(runtime: Runtime): ChatCommand[] {
  return [...new Map(runtime.all(chatCommandSlot).map((each) => [each.name.toLowerCase(), each])).values()];
}

export function findCommand(runtime: Runtime, name: string): ChatCommand | undefined {
  const commands = chatCommands(runtime);
  return commands.find((each) => each.name.toLowerCase() === name) ?? commands.find((c) => c.aliases?.includes(name));
}

/** The commands, then the user's prompts. A prompt whose name is taken gets `prompt:` before it. */
export async function listCommands(runtime: Runtime): Promise<Listing> {
  const loaded = await Promise.all(runtime.all(promptCommandSourceSlot).map((source) => source.load()));
  const commands: (ChatCommand | NamedPrompt)[] = chatCommands(runtime);
  for (const prompt of loaded.flatMap((each) => each.commands)) {
    const slug = prompt.name
      .trim()
      .toLowerCase()
      .replace(/[\s/]+/g, '-');
    const names = [slug, `prompt:${slug}`, `prompt:${slug}-${commands.length}`];
    const name = names.find((each) => !commands.some((taken) => taken.name === each)) ?? slug;
    commands.push({ name, summary: prompt.description ?? 'A saved prompt', prompt });
  }
  return { commands, diagnostics: loaded.flatMap((each) => each.diagnostics) };
}
