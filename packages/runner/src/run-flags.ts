import { TroupeError, type RunOptions, type Runtime } from '@troupejs/core';
import { agentFlagSlot, loaderFlagSlot, PERMISSION_MODES, type PermissionMode } from '@troupejs/kit/contracts';
import { InvalidArgumentError, Option } from 'commander';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'auto'];
const SECONDS_IN: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600 };

interface RunFlags {
  readonly agent?: string;
  readonly model?: string;
  readonly onlyModel?: boolean;
  readonly fallbackModel?: string;
  readonly effort?: string;
  readonly permissionMode?: PermissionMode;
  readonly allow?: string[];
  readonly deny?: string[];
  readonly sandbox?: boolean;
  readonly resume?: string;
  readonly continue?: boolean;
  readonly maxTurns?: number;
  readonly maxCost?: number;
  readonly timeout?: number;
}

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

/** The flags of every command that starts runs. */
export function runFlags(runtime: Runtime): Option[] {
  return [
    new Option('--agent <name>', 'the agent to run, by name or as FORMAT:name'),
    ...runtime
      .all(agentFlagSlot)
      .map((flag) => new Option(`--${flag.name} <name>`, flag.description).conflicts('agent')),
    ...runtime.all(loaderFlagSlot).map((flag) =>
      new Option(flag.flags, flag.description).argParser((value, earlier: string[] | undefined) => {
        flag.accept(value);
        return collect(value, earlier);
      }),
    ),
    new Option('-m, --model <model>', 'PROVIDER/ID or an alias'),
    new Option('--only-model', 'use that model for every subagent too'),
    new Option('--fallback-model <model>', 'takes over when the retries of a request run out'),
    new Option('--effort <level>', 'reasoning effort').choices(EFFORTS),
    new Option('--permission-mode <mode>', 'what goes ahead without asking').choices(PERMISSION_MODES),
    new Option('--allow <rule>', 'approve in advance, such as "shell(npm test *)"').argParser(collect),
    new Option('--deny <rule>', 'refuse for every agent, such as "read(.env)"').argParser(collect),
    new Option('--sandbox', "confine commands with the operating system's help"),
    new Option('--resume <id>', 'go on with a saved conversation').conflicts('continue'),
    new Option('-c, --continue', 'go on with the latest conversation of this folder'),
    new Option('--max-turns <count>', 'model turns, for the whole tree').argParser(
      positive(/^(\d+)$/, 'a whole number above 0'),
    ),
    new Option('--max-cost <usd>', 'spending, for the whole tree').argParser(
      positive(/^\$?(\d*\.?\d+)$/, 'dollars, such as 0.50'),
    ),
    new Option('--timeout <time>', 'seconds, or a time such as 10m').argParser(
      positive(/^(\d*\.?\d+)([smh]?)$/, 'a time such as 90, 10m or 2h'),
    ),
  ];
}

/** Gives a runtime that was made after parsing what the loaders' flags gave the first. */
export function feedLoaders(runtime: Runtime, given: Readonly<Record<string, unknown>>): Runtime {
  for (const flag of runtime.all(loaderFlagSlot)) {
    for (const value of (given[new Option(flag.flags).attributeName()] ?? []) as string[]) flag.accept(value);
  }
  return runtime;
}

export async function toRunOptions(given: Readonly<Record<string, unknown>>, runtime: Runtime): Promise<RunOptions> {
  const flags: RunFlags = given;
  for (const name of ['agent', 'model', 'resume'] as const) {
    if (flags[name]?.trim() === '')
      throw new TroupeError('usage', `--${name} is empty. Give a value, or leave it out.`);
  }
  const picker = runtime.all(agentFlagSlot).find(({ name }) => given[name] !== undefined);
  return withoutBlanks({
    agent: picker ? picker.select(String(given[picker.name]), await runtime.agents.load()) : flags.agent,
    model: flags.model,
    onlyModel: flags.onlyModel,
    fallbackModel: flags.fallbackModel,
    effort: flags.effort,
    resume: flags.continue || flags.resume === 'last' ? true : flags.resume,
    permissions: withoutBlanks({
      mode: flags.permissionMode,
      allow: flags.allow,
      deny: flags.deny,
      sandbox: flags.sandbox,
    }),
    limits: withoutBlanks({ maxTurns: flags.maxTurns, maxCostUsd: flags.maxCost, timeoutSeconds: flags.timeout }),
  });
}

/** So that spreading these options over saved ones or defaults erases nothing. */
function withoutBlanks<const T extends object>(options: T): Partial<T> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<T>;
}
