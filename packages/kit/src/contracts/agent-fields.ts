import type { Origin } from '@troupejs/core';
import type { McpServer } from './mcp.ts';
import type { ModeSetting, PermissionLayer } from './permissions.ts';

export interface Delegation {
  /** As a child: `false` keeps it from being delegated to, whatever its `mode`. */
  readonly callable?: boolean;
  /** As a child: it always runs in the background. */
  readonly background?: boolean;
  /** As a child: a model that beats even the one its parent asks for. */
  readonly forcedModel?: string;
  /** As a parent: the ids of the built-in agents that it is offered. Omitted: those of its own format. */
  readonly builtins?: readonly string[];
  /** As a parent: the id of the child when a call names none. Omitted: a copy of itself. */
  readonly defaultChild?: string;
  /** As a parent: agents that its definition names, to which it does not pass down being read-only. */
  readonly named?: readonly string[];
  /** As a parent: a child gets only tools that both have, under the rules of both. `as-child`: not at the top level. */
  readonly capsChildren?: 'always' | 'as-child';
  /** As a parent: no descendant may change files or run commands. */
  readonly keepsReadOnly?: boolean;
  /** As a parent: a broken definition starts a child with no tools, instead of being an error. */
  readonly runsBrokenChildren?: boolean;
}

declare module '@troupejs/core' {
  interface AgentDefinition {
    /** Why it must not start, although its file is in order. `addFormat` enforces this. */
    readonly blocked?: string;
    /** The variant of its format by whose defaults it was read. */
    readonly dialect?: string;
    readonly color?: string;
    readonly icon?: string;
    /** Left out of pickers. It can still be named. */
    readonly hidden?: boolean;
    /** Whether `prompt` follows the base prompt or stands in for it. Omitted: `append`. */
    readonly promptMode?: 'append' | 'replace';
    /** Goes ahead of the user's first message in a conversation. */
    readonly initialPrompt?: string;
    /** The time that it has to answer one message. */
    readonly timeoutSeconds?: number;
    readonly permissions?: readonly PermissionLayer[];
    readonly permissionMode?: ModeSetting;
    readonly delegation?: Delegation;
    /** Works in a temporary git worktree. A loader that sets this also lists `worktree` under `requires`. */
    readonly isolation?: 'worktree';
    /** Skills whose full text is in its context from the start. */
    readonly skills?: readonly string[];
    /** Servers that only this agent has. */
    readonly mcpServers?: readonly McpServer[];
    /** Variables set for its commands, before the shell's start-up files run. */
    readonly shellEnv?: Readonly<Record<string, string>>;
    /** Programs that its file makes run by themselves, such as hooks. For showing and comparing powers. */
    readonly automation?: readonly { readonly when: string; readonly command: string }[];
    /** Where each field of this definition came from, by the field's name here. */
    readonly origins?: Readonly<Record<string, Origin>>;
    /** Keys of its file that have no effect, with their values and the reason. */
    readonly ignored?: readonly (Origin & { readonly key: string; readonly value: unknown; readonly note: string })[];
    /** Plain data that only its own format's plugin reads. */
    readonly native?: Readonly<Record<string, unknown>>;
  }

  interface Receipt {
    /** Where an isolated agent left its changes. */
    readonly worktree?: { readonly path: string; readonly branch: string };
  }

  interface Vocabulary {
    /** How the format names an MCP tool. Omitted: `mcp__{server}__{tool}`. */
    readonly mcpName?: string;
  }
}
