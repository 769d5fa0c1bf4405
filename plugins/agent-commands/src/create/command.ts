import { relative } from 'node:path';
import { TroupeError } from '@troupejs/core';
import { maskSecrets, printer, type CommandContext } from '@troupejs/kit/contracts';
import { plainText } from '@troupejs/kit/text';
import { createAgent, type Answers } from './flow.ts';
import { terminalDialog } from './terminal-dialog.ts';

const FAILURES = ['generation-failed', 'agent-exists', 'not-written'];

export async function create(context: CommandContext): Promise<number> {
  const { runtime, terminal, flags, signal } = context;
  const given = { ...flags, tools: flags.tools ?? flags.permissions } as Answers;
  const missing = (['path', 'description', 'mode', 'tools'] as const).filter((name) => given[name] === undefined);
  if (missing.length > 0 && !terminal.stdin.isTTY) {
    throw new TroupeError(
      'no-terminal',
      `There is no terminal to ask on. Also give ${missing.map((name) => `--${name}`).join(', ')}.`,
    );
  }
  try {
    const created = await createAgent(given, terminalDialog(context, missing.length === 0), runtime);
    if (!created) return 130;
    const print = printer(context);
    if (flags.json) return print.json(created);
    const isRelative = given.path !== undefined && !/^[/~]/.test(given.path);
    const path = isRelative ? relative(runtime.environment.cwd, created.path) : created.path;
    return print.text(missing.length === 0 ? path : `Agent created: ${path}`);
  } catch (error) {
    if (signal.aborted || !TroupeError.is(error) || !FAILURES.includes(error.code)) throw error;
    terminal.stderr.write(`error: ${plainText(maskSecrets(runtime, error.message))}\n`);
    return 1;
  }
}
