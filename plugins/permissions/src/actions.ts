import { existsSync } from 'node:fs';
import type { CheckedCall, Effect, Run } from '@troupejs/core';
import { realPathOf, resolvePath } from '@troupejs/kit/files';
import { pathIn, reads, writes } from '@troupejs/kit/tools';
import type { ShellLine, SimpleCommand } from './shell-line.ts';

/** The unit that rules and modes judge: an effect, or one part of a command line. */
export interface Action {
  /** Absent for a call that touches nothing. Paths have their `realPath`. */
  readonly effect?: Effect;
  readonly command?: SimpleCommand;
  /** The line that `command` is a part of. */
  readonly line?: ShellLine;
  /** The command is known to do nothing but read in the workspace. */
  readonly onlyReads?: boolean;
  /** No pattern can approve it, because its words do not tell all that it does. */
  readonly indirect?: boolean;
  /** A `redirection` is also part of a command. A `mention` is a file named as an argument, and can only be refused. */
  readonly through?: 'redirection' | 'mention';
}

export async function actionsOf(call: CheckedCall, run: Run): Promise<Action[]> {
  if (call.effects.length === 0) return [{}];
  return (await Promise.all(call.effects.map((effect) => expand(effect, run)))).flat();
}

async function expand(effect: Effect, run: Run): Promise<Action[]> {
  if (effect.type === 'execute') return splitCommand(effect, run);
  if (effect.type !== 'read' && effect.type !== 'write') return [{ effect }];
  const path = pathIn(run, effect.path);
  return [{ effect: { ...effect, path, realPath: effect.realPath ?? (await realPathOf(path)) } }];
}

async function splitCommand(effect: Extract<Effect, { type: 'execute' }>, run: Run): Promise<Action[]> {
  const line = (await import('./shell-line.ts')).readShellLine(effect.command);
  const cwd = pathIn(run, effect.cwd ?? '.');
  const locate = (path: string): string => resolvePath(path, cwd, run.services.environment.home);

  const actions: Action[] = line.commands.map((command) => ({ effect, command, line, indirect: line.indirect }));
  if (line.unreadable || actions.length === 0) actions.push({ effect: { type: 'unspecified', can: 'execute' } });
  for (const { writes: isWrite, path } of line.redirections) {
    const touch = path === undefined ? undefined : await (isWrite ? writes : reads)(run, locate(path));
    actions.push({ effect: touch ?? { type: 'unspecified', can: isWrite ? 'write' : 'read' }, through: 'redirection' });
  }
  for (const path of new Set([cwd, ...filesNamedIn(line.commands, cwd, run.services.environment.home)])) {
    if (path !== run.cwd) actions.push({ effect: await reads(run, path), through: 'mention' });
  }
  return actions;
}

/** The files that a word may mean, from any folder that the line has entered, also as `--file=x`, `-fx` or `HEAD:x`. */
function filesNamedIn(commands: readonly SimpleCommand[], cwd: string, home: string): string[] {
  const folders = new Set([cwd]);
  return commands.flatMap(({ literals, disguises }) => {
    const words = new Set(
      literals.flatMap((word) => [word, word.replace(/^[^=:]*[=:](?!\/\/)|^-\w/, '')]).filter(Boolean),
    );
    const named = [...folders]
      .flatMap((folder) => [...words].map((word) => resolvePath(word, folder, home)))
      .filter((path) => existsSync(path));
    // A `cd` may fail, or end with its subshell, so the earlier folders still count.
    if (disguises.some((text) => /^(cd|pushd) /.test(text))) for (const path of named) folders.add(path);
    return named;
  });
}
