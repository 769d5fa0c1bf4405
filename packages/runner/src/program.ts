import { namesOf, TroupeError, type Runtime } from '@troupejs/core';
import { commandSlot, type Command, type Terminal } from '@troupejs/kit/contracts';
import { didYouMean, plainText } from '@troupejs/kit/text';
import { Command as Program, CommanderError, Option } from 'commander';
import { collect, runFlags, toRunOptions } from './run-flags.ts';
import { VERSION } from './version.ts';

const SUMMARY = 'Runs the agents that you already have, on any model, with their limits intact.';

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
    .showHelpAfterError('(add --help to see the commands and flags)')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(plainText(text)),
    });
  addStartFlags(program);

  for (const command of runtime.all(commandSlot)) {
    const node = describe(nodeFor(program, command.name), command, runtime);
    node.action(async () => {
      // A flag may also stand ahead of the command's name, and a ceiling given there must not be lost.
      const flags = mergeFlags(node === program ? {} : program.opts(), node.opts());
      const runOptions = command.startsRuns ? await toRunOptions(flags, runtime) : {};
      exitCode = await command
        .run({ runtime, terminal, args: node.args, flags, runOptions, signal })
        .catch((error: unknown) => rethrowWithHint(error, flags.agent ?? node.args[0], runtime));
    });
  }
  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    throw error;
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

function describe(node: Program, command: Command, runtime: Runtime): Program {
  if (command.arguments) node.arguments(command.arguments);
  for (const { flags, description, choices } of command.flags ?? []) {
    const option = new Option(flags, description);
    node.addOption(choices ? option.choices(choices) : option);
  }
  if (command.startsRuns) for (const option of runFlags(runtime)) node.addOption(option);
  if (!node.parent) return node.description(`${SUMMARY}\n${command.summary}`);
  if (node.parent.parent) node.parent.description(node.parent.commands.map((each) => each.name()).join(', '));
  return addStartFlags(node.description(command.summary));
}

/** These take effect before the plugins load. They are declared here for help, and so that they parse. */
function addStartFlags(node: Program): Program {
  return node
    .option('--plugin <specifier>', 'load a plugin, by package name or path', collect)
    .option('--trust', 'trust this project, for this run only');
}

function mergeFlags(outer: Record<string, unknown>, inner: Record<string, unknown>): Record<string, unknown> {
  const merged = { ...outer, ...inner };
  for (const [name, value] of Object.entries(inner)) {
    if (Array.isArray(value) && Array.isArray(outer[name])) merged[name] = [...outer[name], ...value];
  }
  return merged;
}
