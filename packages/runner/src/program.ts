import { namesOf, TroupeError, type Runtime } from '@troupejs/core';
import { commandSlot, printer, type Command, type Terminal } from '@troupejs/kit/contracts';
import { didYouMean, plainText } from '@troupejs/kit/text';
import { Command as Program, CommanderError, Option } from 'commander';
import { spellOut } from './flags/look-ahead.ts';
import { collect, startFlags } from './flags/own.ts';
import { runFlags, toRunOptions } from './flags/run-flags.ts';
import { VERSION } from './version.ts';

const SUMMARY = 'Runs the agents that you already have, on any model, with their limits intact.';
const HELP_HINT = '(add --help to see the commands and flags)';

/** Parses the arguments against the commands that the plugins added, and runs the one that they name. */
export async function dispatch(
  argv: readonly string[],
  runtime: Runtime,
  terminal: Terminal,
  signal: AbortSignal,
): Promise<number> {
  let exitCode = 0;
  const program = new Program('troupe')
    .description(SUMMARY)
    .version(VERSION, '-v, --version')
    .enablePositionalOptions()
    .addHelpText('after', '\n"troupe -p" is short for "troupe run".')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(plainText(text)),
      // They are thrown as well, and reported like every other fault.
      outputError: () => undefined,
    });
  for (const option of startFlags()) program.addOption(option);
  const warn = (message: string): void => printer({ runtime, terminal }).warning(message);

  const words = spellOut(argv, runtime);

  for (const command of runtime.all(commandSlot)) {
    const node = describe(nodeFor(program, command.name), command);
    // The flags of all commands would slow every start, and the parser can reach only those that are named.
    if (!node.parent || words.includes(node.name())) addFlags(node, command, runtime);
    node.action(async () => {
      // A flag may also stand ahead of the command's name, and a ceiling given there must not be lost.
      const flags = mergeFlags(node === program ? {} : program.opts(), node.opts());
      const runOptions = command.startsRuns ? await toRunOptions(sharedOf(flags, command), runtime, warn) : {};
      exitCode = await command
        .run({ runtime, terminal, args: node.args, flags, runOptions, signal })
        .catch((error: unknown) => rethrowWithHint(error, flags.agent ?? node.args[0], runtime));
    });
  }
  try {
    await program.parseAsync(words, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    // The help has been shown, for a command that needs another word.
    if (error.code === 'commander.help') return 2;
    throw new TroupeError('usage', `${error.message.replace(/^error: /, '')}\n${HELP_HINT}`, { cause: error });
  }
}

async function rethrowWithHint(error: unknown, name: unknown, { agents }: Runtime): Promise<never> {
  const isTypo =
    TroupeError.is(error) && typeof name === 'string' && error.message.startsWith(`agent "${name}" not found`);
  if (!isTypo) throw error;
  const known = (await agents.latest()).entries.flatMap(({ agent }) => namesOf(agent));
  throw new TroupeError(error.code, error.message + didYouMean(name, known), { cause: error });
}

function nodeFor(program: Program, name: string): Program {
  return name
    .split(' ')
    .filter(Boolean)
    .reduce((parent, word) => parent.commands.find((each) => each.name() === word) ?? parent.command(word), program);
}

function describe(node: Program, command: Command): Program {
  if (command.arguments) node.arguments(command.arguments);
  if (!node.parent) return node.description(`${SUMMARY}\n${command.summary}`);
  if (node.parent.parent) node.parent.description(node.parent.commands.map((each) => each.name()).join(', '));
  return node.description(command.summary);
}

function addFlags(node: Program, command: Command, runtime: Runtime): void {
  for (const { flags, description, choices, repeatable, hidden = false } of command.flags ?? []) {
    const option = new Option(flags, description).hideHelp(hidden);
    if (repeatable) option.argParser(collect);
    node.addOption(choices ? option.choices(choices) : option);
  }
  // A plugin's command may have had a flag of its own before every command got one of that name.
  const own = new Set(node.options.flatMap(({ short, long }) => [short, long]).filter(Boolean));
  for (const option of [...(command.startsRuns ? runFlags(runtime) : []), ...(node.parent ? startFlags() : [])]) {
    if (own.has(option.short)) option.short = undefined;
    if (!own.has(option.long)) node.addOption(option);
  }
}

function sharedOf(given: Record<string, unknown>, { flags = [] }: Command): Record<string, unknown> {
  const own = flags.filter(({ repeatable }) => repeatable).map((flag) => new Option(flag.flags).attributeName());
  return Object.fromEntries(Object.entries(given).filter(([name]) => !own.includes(name)));
}

function mergeFlags(outer: Record<string, unknown>, inner: Record<string, unknown>): Record<string, unknown> {
  const merged = { ...outer, ...inner };
  for (const [name, value] of Object.entries(inner)) {
    if (Array.isArray(value) && Array.isArray(outer[name])) merged[name] = [...outer[name], ...value];
  }
  return merged;
}
