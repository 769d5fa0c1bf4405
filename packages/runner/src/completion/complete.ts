import { TroupeError, type Runtime } from '@troupejs/core';
import { commandSlot, printer, type CommandContext, type CommandFlag } from '@troupejs/kit/contracts';
import { runFlags } from '../flags/run-flags.ts';
import { SCRIPTS } from './scripts.ts';

/** A name from a project's files must not reach a shell unless it is one plain word. */
const PLAIN = /^[\w:./@-]+$/;
const EVERYWHERE: readonly Pick<CommandFlag, 'flags' | 'choices' | 'hidden'>[] = [
  { flags: '--help' },
  { flags: '--trust' },
  { flags: '--config-ref <revision>' },
  { flags: '--plugin <specifier>' },
];

export async function complete(context: CommandContext): Promise<number> {
  const {
    runtime,
    args: [shell = ''],
  } = context;
  const print = printer(context);
  if (Object.hasOwn(SCRIPTS, shell)) return print.text(SCRIPTS[shell] as string);
  if (shell !== 'words') {
    throw new TroupeError(
      'usage',
      `There is no completion for "${shell}". Use one of: ${Object.keys(SCRIPTS).join(', ')}.`,
    );
  }
  const [, ...words] = (runtime.environment.env.TROUPE_LINE ?? '').trimStart().split(/\s+/);
  const typed = words.pop() ?? '';
  const found = (await candidates(words, typed, runtime)).filter((word) => PLAIN.test(word) && word.startsWith(typed));
  return found.length > 0 ? print.text([...new Set(found)].join('\n')) : 0;
}

async function candidates(before: readonly string[], typed: string, runtime: Runtime): Promise<readonly string[]> {
  const commands = runtime.all(commandSlot).toSorted((a, b) => b.name.length - a.name.length);
  const line = before.map((word) => `${word} `).join('');
  const command = commands.find(({ name }) => name === '' || line.startsWith(`${name} `));
  const shared = command?.startsRuns
    ? runFlags(runtime).map(({ flags, argChoices, hidden }) => ({ flags, choices: argChoices, hidden }))
    : [];
  const flags = [...(command?.flags ?? []), ...shared, ...EVERYWHERE].filter(({ hidden }) => !hidden);
  const namesOf = (flag: { flags: string }): string[] => flag.flags.match(/(?<![\w<])--?[\w-]+/g) ?? [];

  const open = flags.find((flag) => flag.flags.includes('<') && namesOf(flag).includes(before.at(-1) ?? ''));
  if (open) return open.choices ?? (open.flags.startsWith('--agent ') ? agentNames(runtime) : []);
  if (typed.startsWith('-')) return flags.flatMap(namesOf).filter((name) => name.startsWith('--'));
  if (command?.name === 'completion') return Object.keys(SCRIPTS);
  if (command?.name.startsWith('agent ') && command.arguments === '[name]') return agentNames(runtime);
  return commands.flatMap(({ name }) => (name.startsWith(line) ? (name.slice(line.length).split(' ')[0] ?? []) : []));
}

async function agentNames({ agents }: Runtime): Promise<string[]> {
  return (await agents.latest()).entries.flatMap(({ status, agent: { id, source } }) => {
    if (status !== 'loaded') return [];
    return source.scope === 'builtin' ? [id] : [id.slice(source.format.length + 1), id];
  });
}
