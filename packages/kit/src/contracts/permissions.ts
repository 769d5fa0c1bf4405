import { defineSlot, type CheckedCall, type Effect, type Origin, type Run } from '@troupejs/core';

/** Strictest first. */
export const PERMISSION_MODES = ['read-only', 'ask', 'auto', 'full-access'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

/** What a rule's pattern is matched against, and how. */
export type Subject =
  /**
   * The whole of each value, where `*` also crosses `/`: a parsed command, an address, an agent's name, an MCP
   * tool as the agent spells it, or a path, both absolute and from `base`. A final ` *` also fits the bare command.
   */
  | {
      readonly type: 'wildcard';
      readonly pattern: string;
      readonly base?: string;
      /** How the rule's own format names an MCP tool, for a rule that may bind an agent of another. */
      readonly mcpName?: string;
    }
  /** The whole of a parsed command or an address, as a regular expression. */
  | { readonly type: 'regex'; readonly pattern: string }
  /** A path, as a line of a `.gitignore` in `base` would match it. */
  | { readonly type: 'gitignore'; readonly pattern: string; readonly base: string }
  /** A path outside the workspace, and with `pattern` only one whose absolute form fits that wildcard. */
  | { readonly type: 'outside'; readonly pattern?: string }
  | { readonly type: 'host'; readonly pattern: string }
  /** One argument of the canonical tool, as a wildcard. */
  | { readonly type: 'argument'; readonly name: string; readonly pattern: string };

/** Applies to each thing that a call touches and that matches every field given. */
export interface PermissionRule {
  /**
   * `allow` approves in advance, so a loader emits it only from a place that the user trusts. `defer` lifts the
   * earlier rules of its layer and leaves the call to the permission mode.
   */
  readonly decision: 'allow' | 'ask' | 'deny' | 'defer';
  /** A wildcard for the canonical name of a local tool. */
  readonly tool?: string;
  /** A tool that does not say what it touches matches an `ask` or a `deny` whatever the `subject`, and no other. */
  readonly effect?: Exclude<Effect['type'], 'unspecified'>;
  readonly change?: 'create' | 'modify' | 'delete';
  /** Matches MCP tools by whether their server marks them read-only. */
  readonly readOnly?: boolean;
  readonly subject?: Subject;
  /** For `ask`: an earlier "always" does not stand in for the user. */
  readonly everyTime?: boolean;
  /** It stands in for a sandbox: the agent's commands are confined where they can be, and then this rule is lifted. */
  readonly unlessConfined?: boolean;
  /** The rule as its author wrote it, to name it in a refusal. */
  readonly text: string;
  readonly origin?: Origin;
}

/** Within a layer the last match decides. Between layers, deny beats ask beats allow. */
export type PermissionLayer = readonly PermissionRule[];

export interface ModeSetting {
  readonly mode: PermissionMode;
  /** Without this, the setting holds only where it is stricter than the mode that the agent would inherit. */
  readonly mayLoosen?: boolean;
  /** It only says how a run starts, so any mode that the user chooses beats it. */
  readonly isDefault?: boolean;
  /** Narrows `auto`: edits in the workspace go ahead, and all else asks. */
  readonly editsOnly?: boolean;
  /** Whatever would ask is refused. */
  readonly neverAsk?: boolean;
}

/** Whether a call that runs commands is known to change nothing, whatever the mode. In any doubt it is not. */
export const onlyReadsSlot = defineSlot<(call: CheckedCall, run: Run) => Promise<boolean>>('onlyReads');
