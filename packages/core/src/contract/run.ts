import type { AgentDefinition } from './agent.ts';
import type { ContentPart, Message, Model, ModelReply, ModelRequest, ToolCall, Usage } from './model.ts';
import type { Provision, Services } from './plugin.ts';
import type { Awaitable, Effect, Tool, ToolResult } from './tool.ts';

export type RunStatus = 'done' | 'failed' | 'denied' | 'limit' | 'interrupted';

export interface Denial {
  readonly tool: string;
  readonly reason: string;
  /** `agent`: it lacks the tool. `policy`: a gate refused. `unattended`: approval was needed and nobody was there. */
  readonly by: 'agent' | 'policy' | 'user' | 'unattended';
}

/** What a run did, written by the runtime and not by the model. */
export interface Receipt {
  readonly status: RunStatus;
  /** Why the status is not `done`. */
  readonly reason?: string;
  readonly text: string;
  readonly session: string;
  readonly agent: string;
  readonly model: string;
  readonly usage: Usage;
  /** `totalUsage` and `costUsd` include the descendants. An unknown price is `null`. */
  readonly totalUsage: Usage;
  readonly costUsd: number | null;
  readonly filesChanged: readonly string[];
  readonly commands: readonly string[];
  readonly denials: readonly Denial[];
  readonly children: readonly Receipt[];
}

export type RunEventBody =
  | { type: 'run-start'; session: string; agent: string; model: string; parent?: string }
  | { type: 'message'; message: Message }
  | { type: 'delta'; kind: 'text' | 'reasoning'; text: string }
  /** The deltas since the last message are void. */
  | { type: 'retry'; reason: string; delayMs: number }
  | { type: 'usage'; model: string; usage: Usage; costUsd: number | null; purpose?: string }
  /** The call has passed the checkpoint. A call that did not has only a `tool-end`. */
  | { type: 'tool-start'; call: ToolCall; tool: string; effects: readonly Effect[] }
  | { type: 'tool-end'; call: ToolCall; result: ToolResult; denial?: Denial }
  | { type: 'notice'; severity: 'info' | 'warning'; message: string }
  /** A plugin's own news, such as a changed to-do list. */
  | { type: 'custom'; name: string; data: unknown }
  | { type: 'run-end'; receipt: Receipt };

/** Plain JSON. `run` is the id of the run, at any depth, that it comes from. */
export type RunEvent = Readonly<RunEventBody & { run: string }>;

/** The user's choices. Those of the top-level run bind its whole tree. Plugins add theirs by augmentation. */
export interface RunOptions {
  /** A name, an id or a definition. Omitted: the conversation's last agent, else the default one. */
  readonly agent?: string | AgentDefinition;
  /** Beats the agent's own model and, with `onlyModel`, that of every descendant. */
  readonly model?: string;
  readonly onlyModel?: boolean;
  readonly effort?: string;
}

export interface RunRequest extends RunOptions {
  readonly prompt: string | readonly ContentPart[];
  readonly parent?: Run;
  readonly signal?: AbortSignal;
  /** Receives the events of this run and of its descendants, each with the run that emitted it. */
  readonly onEvent?: (event: RunEvent, source: Run) => void;
}

export type SideRequest = Pick<ModelRequest, 'system' | 'messages'> &
  Partial<Pick<ModelRequest, 'model' | 'effort' | 'tools' | 'textOnly' | 'options'>> & { readonly purpose: string };

/** One agent answering one message. Its definition is fixed from its first request to its end. */
export interface Run {
  readonly id: string;
  readonly request: RunRequest;
  readonly conversation: Conversation;
  readonly services: Services;
  readonly parent: Run | undefined;
  readonly root: Run;
  /** 0 at the top level. */
  readonly depth: number;
  readonly agent: AgentDefinition;
  readonly model: Model;
  readonly effort: string | undefined;
  /** The workspace: relative paths start here. */
  readonly cwd: string;
  /** The canonical tools that the agent has. */
  readonly tools: readonly Tool[];
  readonly signal: AbortSignal;
  /** Ends this run and its descendants. The first reason stands. */
  stop(status: 'limit' | 'interrupted' | 'failed', reason: string): void;
  /** The account so far, for middleware that answers in place of the loop. A stop beats `outcome`. */
  receipt(outcome: Pick<Receipt, 'status' | 'reason'>): Receipt;
  emit(event: RunEventBody): void;
  /** Adds to the history. Only between turns, so that no call is parted from its result. */
  append(message: Message): void;
  /** Asks the tool sources again before the next turn. */
  refreshTools(): void;
  /** Looks a model up as this run's agent would name it. */
  findModel(name: string): Model;
  /** Makes a request beside the conversation. It passes the middleware and counts in the receipt. */
  ask(request: SideRequest): Promise<ModelReply>;
}

export interface ConversationOptions {
  readonly id?: string;
  readonly messages?: readonly Message[];
  /** Services for this conversation and those below it, such as a way to reach the user. */
  readonly provide?: readonly Provision[];
}

/** A history, and whatever lives as long as it does. It answers one message at a time. */
export interface Conversation {
  readonly id: string;
  readonly messages: readonly Message[];
  readonly services: Services;
  /** Rejects only when the run cannot start. Whatever happens after that is in the receipt. */
  send(request: RunRequest): Promise<Receipt>;
  /** A separate context that shares this one's services and closes with it. */
  open(options?: ConversationOptions): Conversation;
  onClose(release: () => Awaitable<void>): void;
  close(): Promise<void>;
}

/** Turns a model as somebody wrote it into a provider and an id. Throws when no provider is ready to serve it. */
export interface ModelChooser {
  forAgent(agent: AgentDefinition, options: RunOptions, parent?: Run): Model;
  /** `selected` is the user's own choice, on whose provider sizes and aliases resolve. */
  find(name: string, selected?: string): Model;
}

/** Every hook is optional, and applies at every depth. A lower `order` is further out; the default is 0. */
export interface Middleware {
  readonly name: string;
  readonly order?: number;
  /** The entries of an agent's `requires` that this middleware enforces. */
  readonly honours?: readonly string[];
  /** Around a whole run, whose agent or workspace it may replace. Throwing before `next` refuses to start. */
  run?(run: Run, next: (change?: { agent?: AgentDefinition; cwd?: string }) => Promise<Receipt>): Promise<Receipt>;
  /** Builds on the system prompt, which starts as the agent's own. Called once a run. */
  system?(prompt: string, run: Run): Awaitable<string>;
  model?(request: ModelRequest, run: Run, next: (request: ModelRequest) => Promise<ModelReply>): Promise<ModelReply>;
  /** Around the checkpoint, which therefore judges the call as rewritten here. */
  tool?(call: ToolCall, run: Run, next: (call: ToolCall) => Promise<ToolResult>): Promise<ToolResult>;
  /** The model has answered. A returned message makes it go on. */
  idle?(run: Run): Awaitable<Message | undefined>;
  /** The run is over, however it ended. Its receipt waits for this, so that children still running can be counted. */
  finish?(run: Run): Awaitable<void>;
  /** Sees each event before its readers do and before the step takes effect. Throwing fails the run. */
  event?(event: RunEvent, run: Run): void;
}
