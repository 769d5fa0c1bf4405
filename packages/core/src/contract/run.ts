import type { AgentDefinition } from './agent.ts';
import type { ContentPart, Message, Model, ModelReply, ModelRequest, ToolCall, Usage } from './model.ts';
import type { Provision, Services, Slot } from './plugin.ts';
import type { Awaitable, Caller, CheckedCall, Effect, Tool, ToolResult, Verdict } from './tool.ts';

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
  /** `turns` counts this run's own answers. A receipt that an earlier release saved has neither. */
  readonly durationMs?: number;
  readonly turns?: number;
  readonly filesChanged: readonly string[];
  readonly commands: readonly string[];
  readonly denials: readonly Denial[];
  readonly children: readonly Receipt[];
}

export type RunEventBody =
  | { type: 'run-start'; session: string; agent: string; model: string; parent?: string }
  | { type: 'message'; message: Message }
  | { type: 'delta'; kind: 'text' | 'reasoning'; text: string }
  | { type: 'call-delta'; id: string; name: string; text: string }
  /** The deltas since the last message are void. */
  | { type: 'retry'; reason: string; delayMs: number }
  | { type: 'usage'; model: string; usage: Usage; costUsd: number | null; purpose?: string }
  /** The call has passed the checkpoint. A call that did not has only a `tool-end`. */
  | { type: 'tool-start'; call: ToolCall; tool: string; effects: readonly Effect[]; by?: Caller }
  /** The latest output of a call that still runs, for display. It replaces the one before. */
  | { type: 'tool-progress'; callId: string; text: string }
  /** With `by`, the call came from `invoke`, and its result does not join the history. */
  | { type: 'tool-end'; call: ToolCall; result: ToolResult; denial?: Denial; by?: Caller }
  | { type: 'notice'; severity: 'info' | 'warning'; message: string }
  /** A plugin's own news, such as a changed to-do list. */
  | { type: 'custom'; name: string; data: unknown }
  | { type: 'run-end'; receipt: Receipt };

/** Plain JSON. `run` is the id of the run, at any depth, that it comes from. `time` is in ISO 8601. */
export type RunEvent = Readonly<RunEventBody & { run: string; time?: string }>;

/** The user's choices. Those of the top-level run bind its whole tree. Plugins add theirs by augmentation. */
export interface RunOptions {
  /** A name, an id or a definition. Omitted: the conversation's last agent, as it was given, else the default one. */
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

export interface InvokeOptions {
  /** The user's call may use an installed tool that the agent lacks. The gates judge both kinds alike. */
  readonly by: Caller;
  /** The user has just asked for this very call, so it is not put to them again. A refusal still holds. */
  readonly approved?: boolean;
}

export interface Stateful {
  /** The value kept under a slot, made at first use. A slot is global, so every copy of a package finds the same one. */
  state<T>(slot: Slot<T>, create: () => T): T;
}

/** One agent answering one message. Its definition is fixed from its first request to its end. */
export interface Run extends Stateful {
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
  /**
   * Adds to the history at any moment. It joins before the next request, and keeps an idle run going.
   * `false`: the run is over, and the message was not taken.
   */
  post(message: Message): boolean;
  /** What the gates would say to a call that nobody has made. It asks nobody and runs nothing. */
  judge(call: Pick<CheckedCall, 'tool' | 'input' | 'effects'>): Promise<Verdict>;
  /** Takes a call of a canonical tool through the whole checkpoint. A refusal or a failure is a result. */
  invoke(tool: string, input: unknown, options: InvokeOptions): Promise<ToolResult & { readonly denial?: Denial }>;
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
export interface Conversation extends Stateful {
  readonly id: string;
  readonly messages: readonly Message[];
  readonly services: Services;
  /** Rejects only when the run cannot start. Whatever happens after that is in the receipt. */
  send(request: RunRequest): Promise<Receipt>;
  /** A separate context that shares this one's services and closes with it. */
  open(options?: ConversationOptions): Conversation;
  onClose(release: () => Awaitable<void>): void;
  /** Waits for every release, and then throws what any of them threw. */
  close(): Promise<void>;
}

/** Turns a model as somebody wrote it into a provider and an id. Throws when no provider is ready to serve it. */
export interface ModelChooser {
  forAgent(agent: AgentDefinition, options: RunOptions, parent?: Run): Model;
  /** `selected` is the user's own choice, on whose provider sizes and aliases resolve. */
  find(name: string, selected?: string): Model;
}
