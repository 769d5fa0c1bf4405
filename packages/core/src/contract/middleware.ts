import type { AgentDefinition } from './agent.ts';
import type { Message, ModelReply, ModelRequest, ToolCall } from './model.ts';
import type { Receipt, Run, RunEvent, RunOptions, RunRequest } from './run.ts';
import type { Awaitable, CheckedCall, Doubt, Ruling, ToolResult, Verdict } from './tool.ts';

/** The places for a layer, outermost first. Layers of one phase must not depend on each other's order. */
export const phases = {
  /** A layer sees the final form of everything, and changes nothing. */
  record: -200,
  /** A run is refused before it costs anything, and a result is masked last. */
  admit: -100,
  /** The agent, the message and the base prompt are settled, and a call is repaired. */
  prepare: -50,
  /** Text and tools are added, and hooks run. This is the default. */
  extend: 0,
  /** The request is made to fit the model's window. */
  fit: 20,
  /** Turns, time and money are counted, and the run is stopped. */
  limit: 50,
  /** A model may be asked, within the budget, in order to steer or replace the loop. */
  choose: 55,
  /** The workspace and the opening history are made. */
  place: 60,
  /** A request is sent again, or to another model. */
  send: 100,
} as const;

/** What a `run` hook may replace before the run starts. */
export interface RunChange {
  readonly agent?: AgentDefinition;
  readonly cwd?: string;
  /** Laid over `run.request`. */
  readonly request?: Partial<Pick<RunRequest, 'prompt'> & Omit<RunOptions, 'agent'>>;
}

export interface Vetting {
  /** Other arguments for the canonical tool. They must fit it, and the gates judge what they touch. */
  readonly input?: unknown;
  /** Counts beside those of the gates, so an `allow` lifts nothing by itself. */
  readonly verdict?: Verdict;
}

/** Every hook is optional, and applies at every depth. */
export interface Middleware {
  readonly name: string;
  /** One of `phases`. Any number has its place among them, and a lower one is further out. */
  readonly order?: number;
  /** The entries of an agent's `requires` that this middleware enforces. */
  readonly honours?: readonly string[];
  /** Around a whole run. Throwing before the run has started refuses it, and throwing later fails it. */
  run?(run: Run, next: (change?: RunChange) => Promise<Receipt>): Promise<Receipt>;
  /** Builds on the system prompt, which starts as the agent's own. Called once a run. */
  system?(prompt: string, run: Run): Awaitable<string>;
  model?(request: ModelRequest, run: Run, next: (request: ModelRequest) => Promise<ModelReply>): Promise<ModelReply>;
  /** Around the checkpoint, which therefore judges the call as rewritten here. */
  tool?(call: ToolCall, run: Run, next: (call: ToolCall) => Promise<ToolResult>): Promise<ToolResult>;
  /** Sees a well-formed call under its canonical tool, before the gates do. Throwing denies it. */
  vet?(call: CheckedCall, run: Run): Awaitable<Vetting | undefined>;
  /** Around the approver, for a call that needs approval. */
  approve?(
    call: CheckedCall,
    doubt: Doubt,
    run: Run,
    next: () => Promise<Ruling | undefined>,
  ): Promise<Ruling | undefined>;
  /** Around a call that has passed. A tool that throws reaches it as a failed result. */
  perform?(call: CheckedCall, run: Run, next: () => Promise<ToolResult>): Promise<ToolResult>;
  /** The model has answered. A returned message makes it go on. A hook that only waits gives way when `posted` aborts. */
  idle?(run: Run, posted: AbortSignal): Awaitable<Message | undefined>;
  /** The run is over, however it ended. Its receipt waits for this. What it throws becomes a warning. */
  finish?(run: Run): Awaitable<void>;
  /** Sees each event before its readers do and before the step takes effect. Throwing fails the run. */
  event?(event: RunEvent, run: Run): void;
}
