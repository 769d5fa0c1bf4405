import { defineSlot, type AgentDefinition, type Awaitable, type Run, type ToolRule } from '@troupejs/core';
import { isInside } from '../files/index.ts';
import type { Hook } from './hooks.ts';
import type { PermissionLayer } from './permissions.ts';

/** What somebody wrote in one format's settings, and none of its tool's own defaults. */
export interface SetUp {
  readonly format: string;
  readonly permissions?: readonly PermissionLayer[];
  /** Rules that revoke the local tools which the settings refuse whole. */
  readonly withheld?: readonly ToolRule[];
  /** The format has merged those two into its own agents, whose files may override them. */
  readonly isMerged?: boolean;
  readonly hooks?: readonly Hook[];
  readonly shellEnv?: Readonly<Record<string, string>>;
  /** Absolute paths that count as part of the workspace. */
  readonly folders?: readonly string[];
  /** For an agent that adopts this set-up. `prompt` follows its own. */
  readonly defaults?: Partial<Pick<AgentDefinition, 'model' | 'effort' | 'permissionMode' | 'prompt' | 'origins'>>;
  /** The ids of the built-in agents that the default agent may call where this format is in use. */
  readonly builtins?: readonly string[];
  /** The nearer place that holds any file of this format. Absent when neither does. */
  readonly presence?: 'project' | 'user';
}

/** One file of a set-up, or one key of such a file. */
export interface SetUpItem {
  readonly path: string;
  readonly key?: string;
  readonly format: string;
  /** Such as `agent`, `command`, `instructions`, `hook` or `setting`. */
  readonly kind: string;
  readonly status: 'honoured' | 'waiting' | 'ignored';
  /** Why it is not honoured, and the next step. */
  readonly reason?: string;
}

/** Everything that lies in one format's places, whether or not Troupe uses it. */
export interface Inventory {
  readonly format: string;
  list(): Promise<{
    /** Every file. */
    readonly files: readonly string[];
    /** The keys of the settings files, and the files that only the format itself can account for. None is `waiting`. */
    readonly items: readonly SetUpItem[];
  }>;
}

export const inventorySlot = defineSlot<Inventory>('inventory');

/** One thing that a run relies on, such as its shell, for `troupe doctor`. */
export interface Checkup {
  readonly name: string;
  /** What the run would use, found without starting anything. It throws what would stop the run, with the next step. */
  describe(run: Run): Awaitable<string>;
}

export const checkupSlot = defineSlot<Checkup>('checkup');

/** The code of a diagnostic about something that has no effect here, and may have been a restriction. */
export const IGNORED_RESTRICTION = 'ignored-restriction';

declare module '@troupejs/core' {
  interface AgentDefinition {
    /** The set-ups that hold for it and for all its descendants. `bind` has put their limits into the other fields. */
    readonly boundBy?: readonly SetUp[];
    /** At the top level, it takes on the set-up of every format. Omitted: only if it is built in. */
    readonly adopts?: boolean;
    /** Those of its own file. Unlike a set-up's, they do not pass to its descendants. */
    readonly hooks?: readonly Hook[];
  }

  interface Tool {
    /** What the user would have to do when `isAvailable` withholds it, for a tool that an agent's author counts on. */
    readonly whenUnavailable?: string;
  }

  interface LoadResult {
    readonly setUp?: SetUp;
  }

  interface Settings {
    /** The formats whose set-up the default agent adopts. Omitted: all. */
    readonly adopt?: readonly string[];
  }

  interface RunOptions {
    /** Absolute paths that count as part of the workspace, for the whole tree. */
    readonly folders?: readonly string[];
  }

  interface Receipt {
    /** What the project wanted that is waiting for trust. Absent when there is none. */
    readonly skipped?: readonly { readonly path: string; readonly summary: string }[];
  }
}

/** The formats whose instructions an agent gets: its own, and those that it is bound by. */
export function formatsOf({ source, boundBy = [] }: AgentDefinition): string[] {
  return [...new Set([source.format, ...boundBy.map(({ format }) => format)])];
}

/** The run's working folder, then those that the user or the settings have added to it. */
export function workspaceOf({ cwd, root, agent }: Pick<Run, 'cwd' | 'root' | 'agent'>): string[] {
  return [cwd, ...(root.request.folders ?? []), ...(agent.boundBy ?? []).flatMap(({ folders = [] }) => folders)];
}

export function isInWorkspace(run: Pick<Run, 'cwd' | 'root' | 'agent'>, realPath: string): boolean {
  return workspaceOf(run).some((folder) => isInside(folder, realPath));
}
