import { TroupeError, type Environment, type RunOptions, type Runtime } from '@troupejs/core';
import { agentFlagSlot, loaderFlagSlot, readFlagFile, runFlagSlot } from '@troupejs/kit/contracts';
import type { PermissionMode, PermissionSettings } from '@troupejs/kit/contracts';
import { Option } from 'commander';
import { collect, OTHER_MODES, ownFlags } from './own.ts';

type Given = Readonly<Record<string, unknown>>;
type Warn = (message: string) => void;

interface OwnFlags {
  readonly agent?: string;
  readonly model?: string;
  readonly onlyModel?: boolean;
  readonly fallbackModel?: string;
  readonly effort?: string;
  readonly appendSystemPrompt?: string[];
  readonly appendSystemPromptFile?: string[];
  readonly permissionMode?: string;
  readonly dangerouslySkipPermissions?: boolean;
  readonly allow?: string[];
  readonly deny?: string[];
  readonly sandbox?: boolean;
  readonly resume?: string;
  readonly continue?: boolean;
  readonly fork?: boolean;
  readonly sessionId?: string;
  readonly maxTurns?: number;
  readonly maxCost?: number;
  readonly maxBudgetUsd?: number;
  readonly timeout?: number;
}

/** The flags of every command that starts runs. */
export function runFlags(runtime: Runtime): Option[] {
  return [
    ...ownFlags(),
    ...runtime
      .all(agentFlagSlot)
      .map((flag) => new Option(`--${flag.name} <name>`, flag.description).conflicts('agent')),
    ...runtime.all(loaderFlagSlot).map((flag) =>
      new Option(flag.flags, flag.description).argParser((value, earlier: string[] | undefined) => {
        flag.accept(value);
        return collect(value, earlier);
      }),
    ),
    ...runtime.all(runFlagSlot).map(({ flags, description, hidden = false }) => {
      const option = new Option(flags, description).hideHelp(hidden);
      return option.required ? option.argParser(collect) : option;
    }),
  ];
}

/** Gives a runtime that was made after parsing what the flags gave the first. */
export async function feedFlags(runtime: Runtime, given: Given): Promise<Runtime> {
  for (const flag of runtime.all(loaderFlagSlot)) {
    for (const value of (given[new Option(flag.flags).attributeName()] ?? []) as string[]) flag.accept(value);
  }
  // The user has had these warnings.
  await applyPluginFlags({}, given, runtime, () => undefined);
  return runtime;
}

async function applyPluginFlags(start: RunOptions, given: Given, runtime: Runtime, warn: Warn): Promise<RunOptions> {
  let options = start;
  // `--allowed-tools` and `--allowedTools` share one key, which is applied once.
  const flags = new Map(runtime.all(runFlagSlot).map((flag) => [new Option(flag.flags).attributeName(), flag]));
  for (const [key, flag] of flags) {
    const values = given[key];
    if (values !== undefined) options = await flag.apply(Array.isArray(values) ? values : [], options, warn);
  }
  return options;
}

export async function toRunOptions(given: Given, runtime: Runtime, warn: Warn): Promise<RunOptions> {
  const flags: OwnFlags = given;
  for (const name of ['agent', 'model', 'resume'] as const) {
    if (flags[name]?.trim() === '')
      throw new TroupeError('usage', `--${name} is empty. Give a value, or leave it out.`);
  }
  const own = withoutBlanks({
    agent: flags.agent,
    model: flags.model,
    onlyModel: flags.onlyModel,
    fallbackModel: flags.fallbackModel,
    effort: flags.effort,
    appendSystemPrompt: appendedPrompt(flags, runtime.environment),
    resume: flags.continue || flags.resume === 'last' ? true : flags.resume,
    fork: flags.fork,
    sessionId: flags.sessionId,
    permissions: permissionsOf(flags),
    limits: withoutBlanks({
      maxTurns: flags.maxTurns,
      maxCostUsd: flags.maxCost ?? flags.maxBudgetUsd,
      timeoutSeconds: flags.timeout,
    }),
  });
  const options = await applyPluginFlags(own, given, runtime, warn);
  const picker = runtime.all(agentFlagSlot).find(({ name }) => given[name] !== undefined);
  if (!picker) return options;
  return { ...options, agent: picker.select(String(given[picker.name]), await runtime.agents.load()) };
}

function permissionsOf({
  permissionMode,
  dangerouslySkipPermissions,
  allow,
  deny,
  sandbox,
}: OwnFlags): PermissionSettings {
  const name = dangerouslySkipPermissions ? 'full-access' : permissionMode;
  return withoutBlanks({
    mode: OTHER_MODES.get(name ?? '') ?? (name as PermissionMode | undefined),
    allow: name === 'acceptEdits' ? [...(allow ?? []), 'write(./**)'] : allow,
    deny,
    sandbox,
  });
}

function appendedPrompt(flags: OwnFlags, environment: Environment): string | undefined {
  const { appendSystemPrompt: typed = [], appendSystemPromptFile: files = [] } = flags;
  const read = files.map((file) => readFlagFile('--append-system-prompt-file', file, environment).text);
  return [...read, ...typed].join('\n\n').replaceAll('\r\n', '\n').trim() || undefined;
}

/** So that spreading these options over saved ones or defaults erases nothing. */
function withoutBlanks<const T extends object>(options: T): Partial<T> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<T>;
}
