import type { ContentPart } from './model.ts';
import type { Run } from './run.ts';

export type Awaitable<T> = T | Promise<T>;
export type JsonSchema = Readonly<Record<string, unknown>>;
export type Capability = 'read' | 'write' | 'execute' | 'network' | 'mcp';

interface PathEffect {
  /** Absolute, as the model gave it. */
  readonly path: string;
  /** With links resolved. When it is given, a link swapped in during approval stops the call. */
  readonly realPath?: string;
}

/** One thing that a call is about to do. Gates judge these, never the tool's name alone. */
export type Effect =
  | (PathEffect & { readonly type: 'read' })
  | (PathEffect & { readonly type: 'write'; readonly change?: 'create' | 'modify' | 'delete' })
  | { readonly type: 'execute'; readonly command: string; readonly cwd?: string }
  | { readonly type: 'network'; readonly target: string }
  | { readonly type: 'mcp'; readonly server: string; readonly tool: string; readonly readOnly: boolean }
  | { readonly type: 'delegate'; readonly agent: string }
  /** The tool did not say which file, command or address it means, so it may be any. */
  | { readonly type: 'unspecified'; readonly can: Capability };

/** A file's text around a change. An absent side means that the file does not exist there. */
export interface FileChange {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

export interface ToolResult {
  readonly content: readonly ContentPart[];
  readonly isError?: boolean;
  /** For display. The model does not see these. */
  readonly changes?: readonly FileChange[];
  /** What the call really did, for the receipt. Omitted: what it declared, less its writes if it failed. */
  readonly effects?: readonly Effect[];
}

export interface ToolContext {
  readonly run: Run;
  readonly callId: string;
  /** What the gates agreed to, against which a path can be checked again at use. */
  readonly effects: readonly Effect[];
  /** Whether the gates let this call also touch something that it came upon, such as a search hit. Asks nobody. */
  permits(effect: Effect): Promise<boolean>;
}

/** Written once, under a canonical name. A tool never asks for its own permission. */
export interface Tool<Input = unknown> {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  /** The most that any call can do. Omitted means everything; empty means nothing outside the conversation. */
  readonly can?: readonly Capability[];
  /** Set on a tool of an MCP server. `spelled` is its name in the agent's format, which rules match. */
  readonly mcp?: { readonly server: string; readonly tool: string; readonly spelled: string };
  /** Callable, but left out of the list that the model receives. */
  readonly unlisted?: boolean;
  /** Another tool of the same name takes its place, where otherwise no run could start. */
  readonly givesWay?: boolean;
  /** No rule has to grant it. This holds only for a tool whose `can` is empty, such as a search among the others. */
  readonly implied?: boolean;
  /** Asked when a run starts. `false` withholds the tool from that run. */
  isAvailable?(run: Run): Awaitable<boolean>;
  /** Asked when a run starts, for text that ends the description. */
  briefing?(run: Run): Awaitable<string>;
  /** What this call will touch. It changes nothing. Omitted: anything within `can`. */
  touches?(input: Input, run: Run): Awaitable<readonly Effect[]>;
  /** What this call would change, to show the user who is asked to approve it. */
  preview?(input: Input, run: Run): Promise<readonly FileChange[]>;
  /** Must end soon after `context.run.signal` aborts. What it throws goes back to the model as a failed result. */
  run(input: Input, context: ToolContext): Awaitable<string | ToolResult>;
}

/** Supplies tools that are known only once a run starts. The agent's rules still decide which it gets. */
export interface ToolSource {
  tools(run: Run): Promise<readonly Tool[]>;
}

export type Caller = 'agent' | 'user';

/** A call with its final arguments, under the canonical tool. */
export interface CheckedCall {
  readonly id: string;
  /** The name that the model used. */
  readonly name: string;
  readonly tool: Tool;
  readonly input: unknown;
  readonly effects: readonly Effect[];
  /** The arguments under `name`, as the model wrote them. Absent once `vet` has replaced them. */
  readonly given?: unknown;
  /** Set when the call came from `invoke`, and not from the model. */
  readonly by?: Caller;
  /** What the `vet` hooks made of it. */
  readonly vetted?: Verdict;
  /** Only a question, from `judge` or `permits`: answer from what is known, with no slow review. */
  readonly probe?: boolean;
}

export type Verdict =
  | { readonly decision: 'allow' }
  | { readonly decision: 'deny'; readonly reason: string }
  /** With `everyTime`, no earlier answer stands in for the user. */
  | { readonly decision: 'ask'; readonly reason: string; readonly everyTime?: boolean };

export type Doubt = Extract<Verdict, { decision: 'ask' }>;
export type Ruling = Exclude<Verdict, Doubt>;

/** Judges every call. The strictest gate wins, one that throws denies, and if all abstain the user is asked. */
export interface Gate {
  readonly name: string;
  /** The entries of an agent's `requires` that this gate enforces. */
  readonly honours?: readonly string[];
  check(call: CheckedCall, run: Run): Awaitable<Verdict | undefined>;
}

/** Settles the calls that a gate wants asked. `undefined` means that there is nobody to ask. */
export interface Approver {
  /** What it throws goes back to the model as a failed result, and is no refusal. */
  approve(call: CheckedCall, question: Doubt, run: Run): Promise<Ruling | undefined>;
}
