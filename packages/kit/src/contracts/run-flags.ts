import { defineSlot, TroupeError, type Environment, type JsonSchema, type RunOptions } from '@troupejs/core';
import { inRevision, readTextFile, resolvePath } from '../files/index.ts';

/** A flag that a plugin adds to every command that starts runs. */
export interface RunFlag {
  /** As in help: `--json-schema <schema>`. */
  readonly flags: string;
  readonly description: string;
  /** It is another tool's spelling, which works and is left out of the help. */
  readonly hidden?: boolean;
  /** For a flag that takes a list: whether an argument after its value is one more value, and not the prompt. */
  continues?(argument: string): boolean;
  /** Called once, before any agent is loaded, with every value that was given. It may throw a `TroupeError`. */
  apply(values: readonly string[], options: RunOptions, warn: (message: string) => void): Promise<RunOptions>;
}

export const runFlagSlot = defineSlot<RunFlag>('runFlag');

declare module '@troupejs/core' {
  interface RunOptions {
    /** Ends the system prompt of the top-level agent. */
    readonly appendSystemPrompt?: string;
    /** The top-level agent's answer must be JSON that fits this. */
    readonly outputSchema?: JsonSchema;
  }

  interface Receipt {
    /** The answer as data, once it has passed `outputSchema`. */
    readonly output?: unknown;
  }
}

/** The text of a file that the user has named with a flag. */
export function readFlagFile(flag: string, given: string, environment: Environment): { path: string; text: string } {
  const path = resolvePath(given, environment.cwd, environment.home);
  const source = inRevision(path, environment);
  const text = readTextFile(source);
  if (text !== undefined) return { path, text };
  if (source !== path) {
    const message = `${flag} names ${path}, which is not in ${environment.revision?.name}. Commit it there, or keep it outside the project.`;
    throw new TroupeError('usage', message);
  }
  throw new TroupeError('usage', `${flag} names ${path}, which does not exist. Correct the path.`);
}

/** For a flag that takes a JSON object, or the path of a file that holds one. Without a file, `path` is empty. */
export async function readFlagJson(
  flag: string,
  given: string,
  environment: Environment,
): Promise<{ path: string; value: Readonly<Record<string, unknown>> }> {
  const isInline = /^\s*([{[]|$)/.test(given);
  const { path, text } = isInline ? { path: '', text: given } : readFlagFile(flag, given, environment);
  const { data, problem } = (await import('../jsonc/index.ts')).parseJson(text, false);
  if (!problem && text.trim() !== '') return { path, value: data?.value as Record<string, unknown> };
  const cause = [problem?.reason ?? 'it is empty', problem?.line].filter(Boolean).join(' at line ');
  throw new TroupeError('usage', `Cannot read ${[flag, path].join(' ').trim()}: ${cause}. Give a JSON object.`);
}
