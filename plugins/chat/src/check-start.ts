import { TroupeError } from '@troupejs/core';
import { commandSlot, type CommandContext } from '@troupejs/kit/contracts';
import { closest } from '@troupejs/kit/text';

/** Throws unless the user really means a chat, and can have one. */
export function checkStart({ runtime, terminal, args }: CommandContext): void {
  const commands = runtime.all(commandSlot).map(({ name }) => name);
  const meant = commandMeant(args, commands);
  if (meant !== undefined) {
    throw new TroupeError('usage', `unknown command "${args[0]}". Did you mean "troupe ${meant}"?`);
  }
  if (!terminal.stdin.isTTY || !terminal.stdout.isTTY || runtime.environment.env.TERM === 'dumb') {
    throw new TroupeError('no-terminal', 'The chat needs a terminal. Use "troupe run PROMPT", or see "troupe --help".');
  }
}

/** A near miss counts only when the rest looks like that command's arguments, and not like a sentence. */
function commandMeant([first, second, ...rest]: readonly string[], commands: readonly string[]): string | undefined {
  if (first === undefined) return undefined;
  if (first === 'help' && commands.concat('').some((name) => name.split(' ')[0] === (second ?? ''))) return '--help';
  const word = closest(first, commands.map((name) => name.split(' ')[0] ?? '').filter(Boolean));
  if (word === undefined) return undefined;
  if (commands.includes(`${word} ${second}`)) return `${word} ${second}`;
  return second === undefined || (rest.length === 0 && second.includes(' ')) ? word : undefined;
}
