import { PERMISSION_MODES, type PermissionMode } from '@troupejs/kit/contracts';
import { InvalidArgumentError, Option } from 'commander';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'auto'];
const SECONDS_IN: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600 };

/** Claude Code's names. `acceptEdits` also approves edits, which `toRunOptions` adds. */
export const OTHER_MODES = new Map<string, PermissionMode>([
  ['default', 'ask'],
  ['dontAsk', 'ask'],
  ['acceptEdits', 'ask'],
  ['plan', 'read-only'],
  ['bypassPermissions', 'full-access'],
]);

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function positive(pattern: RegExp, expected: string): (text: string) => number {
  return (text) => {
    const [, amount, unit = ''] = pattern.exec(text.trim()) ?? [];
    const value = Number(amount) * (SECONDS_IN[unit] ?? 1);
    if (value > 0) return value;
    throw new InvalidArgumentError(`Give ${expected}.`);
  };
}

function parseMode(name: string): string {
  if (OTHER_MODES.has(name) || PERMISSION_MODES.includes(name as PermissionMode)) return name;
  throw new InvalidArgumentError(`Allowed choices are ${PERMISSION_MODES.join(', ')}.`);
}

/** Those flags of the commands that start runs which need no plugin. */
export function ownFlags(): Option[] {
  const dollars = positive(/^\$?(\d*\.?\d+)$/, 'dollars, such as 0.50');
  return [
    new Option('--agent <name>', 'the agent to run, by name or as FORMAT:name'),
    new Option('-m, --model <model>', 'PROVIDER/ID or an alias'),
    new Option('--only-model', 'use that model for every subagent too'),
    new Option('--fallback-model <model>', 'takes over when the retries of a request run out'),
    new Option('--effort <level>', 'reasoning effort').choices(EFFORTS),
    new Option('--append-system-prompt <text>', "add to the top-level agent's system prompt").argParser(collect),
    new Option('--append-system-prompt-file <file>', 'the same, from a file').argParser(collect),
    new Option('--permission-mode <mode>', 'what goes ahead without asking')
      .choices(PERMISSION_MODES)
      .argParser(parseMode),
    new Option('--allow <rule>', 'approve in advance, such as "shell(npm test *)"').argParser(collect),
    new Option('--deny <rule>', 'refuse for every agent, such as "read(.env)"').argParser(collect),
    new Option('--sandbox', "confine commands with the operating system's help"),
    new Option('-r, --resume <id>', 'go on with a saved conversation').conflicts('continue'),
    new Option('-c, --continue', 'go on with the latest conversation of this folder'),
    new Option('--fork', 'with --resume or -c: go on in a copy, and leave the original as it is'),
    new Option('--session-id <id>', 'the id of the new conversation'),
    new Option('--max-turns <count>', 'model turns, for the whole tree').argParser(
      positive(/^(\d+)$/, 'a whole number above 0'),
    ),
    new Option('--max-cost <usd>', 'spending, for the whole tree').argParser(dollars),
    new Option('--timeout <time>', 'seconds, or a time such as 10m').argParser(
      positive(/^(\d*\.?\d+)([smh]?)$/, 'a time such as 90, 10m or 2h'),
    ),
    // Claude Code's spellings.
    new Option('--max-budget-usd <usd>').argParser(dollars).conflicts('maxCost').hideHelp(),
    new Option('--fork-session').implies({ fork: true }).hideHelp(),
    new Option('--dangerously-skip-permissions').conflicts('permissionMode').hideHelp(),
  ];
}

/** These take effect before the plugins load. They are declared on every command for help, and so that they parse. */
export function startFlags(): Option[] {
  return [
    new Option('--plugin <specifier>', 'load a plugin, by package name or path').argParser(collect),
    new Option('--trust', 'trust this project, for this run only'),
    new Option('--config-ref <revision>', "take the project's agents, instructions and settings from a git revision"),
  ];
}
