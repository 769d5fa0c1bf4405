import { TroupeError, type Diagnostic, type Runtime } from '@troupejs/core';
import { chatCommandSlot, promptCommandSourceSlot, type ChatCommand } from '@troupejs/kit/contracts';
import type { PromptCommand } from '@troupejs/kit/contracts';
import { didYouMean } from '@troupejs/kit/text';
import type { Chat } from '../chat.ts';
import { agentCommands } from './agents.ts';
import type { SlashCommand } from './command.ts';
import { conversationCommands } from './conversations.ts';
import { showHelp } from './help.ts';
import { reportCommands } from './reports.ts';
import { settingCommands } from './settings.ts';
import { showSubagents } from './subagents.ts';

const BUILT_IN: readonly SlashCommand[] = [
  ...agentCommands,
  { name: 'subagents', summary: "Open a subagent's transcript, or stop it", run: showSubagents },
  ...settingCommands,
  ...conversationCommands,
  ...reportCommands,
  {
    name: 'help',
    summary: 'Show the commands and keys',
    run: async (chat) => showHelp(chat, await allCommands(chat.runtime)),
  },
  { name: 'exit', summary: 'Leave', run: (chat) => chat.leave() },
];

export interface Commands {
  readonly commands: readonly SlashCommand[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The chat's own, then the plugins', then the user's prompts. A prompt whose name is taken gets `prompt:` before it. */
export async function allCommands(runtime: Runtime): Promise<Commands> {
  const loaded = await Promise.all(runtime.all(promptCommandSourceSlot).map((source) => source.load()));
  const commands = [...BUILT_IN, ...runtime.all(chatCommandSlot).map(fromPlugin)];
  for (const prompt of loaded.flatMap((each) => each.commands)) {
    const slug = prompt.name
      .trim()
      .toLowerCase()
      .replace(/[\s/]+/g, '-');
    const names = [slug, `prompt:${slug}`, `prompt:${slug}-${commands.length}`];
    commands.push(fromPrompt(prompt, names.find((each) => !commands.some(({ name }) => name === each)) ?? slug));
  }
  return { commands, diagnostics: loaded.flatMap((each) => each.diagnostics) };
}

/** `false` when the text is no command, as one that starts with a path is not. */
export async function runCommand(chat: Chat, text: string): Promise<boolean> {
  const [, typed, argument = ''] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text) ?? [];
  if (typed === undefined) return false;
  const isIt = ({ name }: SlashCommand): boolean => name === typed.toLowerCase();
  const { commands } = BUILT_IN.some(isIt) ? { commands: BUILT_IN } : await allCommands(chat.runtime);
  const command = commands.find(isIt);
  if (!command) {
    const names = commands.map(({ name }) => `/${name}`);
    throw new TroupeError('usage', `There is no command /${typed}.${didYouMean(`/${typed}`, names)} See /help.`);
  }
  await command.run(chat, argument);
  return true;
}

function fromPlugin(command: ChatCommand): SlashCommand {
  return {
    name: command.name.toLowerCase(),
    summary: command.summary,
    run: ({ runtime, dialogs, tab }, argument) =>
      command.run({ runtime, dialog: dialogs, argument, options: tab.choices }),
  };
}

function fromPrompt(command: PromptCommand, name: string): SlashCommand {
  const { agent, model, description = 'A saved prompt' } = command;
  return {
    name,
    summary: description,
    async run({ tab, composer }, argument) {
      const text = await command.text();
      const hasPlace = text.includes('$ARGUMENTS');
      const prompt = hasPlace ? text.replaceAll('$ARGUMENTS', () => argument) : `${text}\n\n${argument}`.trim();
      const request = { ...composer.requestFor(prompt, argument), ...(agent && { agent }), ...(model && { model }) };
      if (agent) tab.transcript.tell('info', `/${name} runs as ${agent}, as its definition says.`);
      tab.send({ typed: `/${name} ${argument}`.trim(), request });
    },
  };
}
