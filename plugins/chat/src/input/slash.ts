import { TroupeError, type AgentDefinition, type Diagnostic, type Runtime } from '@troupejs/core';
import { findPromptCommand, listPromptCommands, parseSlash } from '@troupejs/kit/commands';
import { chatCommandSlot, type ChatCommand } from '@troupejs/kit/contracts';
import { didYouMean } from '@troupejs/kit/text';
import { dotted } from '../terminal/layout.ts';

export interface Listing {
  readonly commands: readonly { readonly name: string; readonly summary: string }[];
  readonly diagnostics: readonly Diagnostic[];
}

/** `undefined` when the text is no command, as one that starts with a path is not. */
export function parseCommand(text: string): { readonly name: string; readonly argument: string } | undefined {
  const { name, argument = '' } = parseSlash(/^(exit|quit)$/i.test(text) ? '/exit' : text) ?? {};
  return name === undefined || name.includes('/') ? undefined : { name: name.toLowerCase(), argument };
}

export function chatCommands(runtime: Runtime): ChatCommand[] {
  return [...new Map(runtime.all(chatCommandSlot).map((each) => [each.name.toLowerCase(), each])).values()];
}

export function findCommand(runtime: Runtime, name: string): ChatCommand | undefined {
  const commands = chatCommands(runtime);
  return commands.find((each) => each.name.toLowerCase() === name) ?? commands.find((c) => c.aliases?.includes(name));
}

/** The commands, then the user's prompts. A prompt whose name is taken gets `prompt:` before it. */
export async function listCommands(runtime: Runtime, { source }: AgentDefinition): Promise<Listing> {
  const { commands, diagnostics } = await listPromptCommands(runtime, source.format);
  const prompts = commands.map(({ name, hint, description = 'A saved prompt' }) => ({
    name: findCommand(runtime, name) ? `prompt:${name}` : name,
    summary: dotted([hint, description]),
  }));
  const own = chatCommands(runtime).sort((a, b) => a.name.localeCompare(b.name));
  return { commands: [...own, ...prompts], diagnostics };
}

/** Whether a message starts one of the user's prompts, which the run expands. A slip of the finger is not sent. */
export async function isPrompt(text: string, runtime: Runtime, agent: AgentDefinition): Promise<boolean> {
  const { name } = parseSlash(text) ?? {};
  if (name === undefined) return false;
  if (findPromptCommand(await listPromptCommands(runtime, agent.source.format), name)) return true;
  if (name.includes('/')) return false;
  const names = (await listCommands(runtime, agent)).commands.map((each) => `/${each.name}`);
  throw new TroupeError('usage', `There is no command /${name}.${didYouMean(`/${name}`, names)} See /help.`);
}
