import "reflect-metadata";
import "tsyringe";
type ContentPart = {
  readonly type: 'text';
  readonly text: string;
}
 | {
  readonly type: 'image';
  readonly mediaType: string;
  readonly data: string;
};
interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: unknown;
  readonly malformed?: string;
}
type AssistantPart = ({
  readonly type: 'text' | 'reasoning';
  readonly text: string;
} | ({
  readonly type: 'tool-call';
} & ToolCall)) & {
  readonly opaque?: Readonly<Record<string, unknown>>;
};
type Message = {
  readonly role: 'user';
  readonly content: readonly ContentPart[];
  readonly meta?: Readonly<Record<string, unknown>>;
} | {
  readonly role: 'assistant';
  readonly content: readonly AssistantPart[];
  readonly model: string;
  readonly interrupted?: boolean;
} | {
  readonly role: 'tool';
  readonly callId: string;
  readonly name: string;
  readonly content: readonly ContentPart[];
  readonly isError?: boolean;
};
interface Usage {
  readonly input: number;
  readonly output: number;
  readonly cached: number;
}
interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}
interface Model {
  readonly provider: Provider;
  readonly id: string;
  readonly name: string;
}
interface ModelRequest {
  readonly model: Model;
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolSpec[];
  readonly textOnly?: boolean;
  readonly effort?: string;
  readonly sampling?: {
    readonly temperature?: number;
    readonly topP?: number;
  };
  readonly options?: Readonly<Record<string, unknown>>;
  readonly purpose?: string;
  readonly agent: string;
  readonly session: string;
  readonly signal: AbortSignal;
}
interface ModelReply {
  readonly content: readonly AssistantPart[];
  readonly stop: 'end' | 'pause' | 'length' | 'refusal';
  readonly usage: Usage;
  readonly costUsd: number | null;
  readonly model?: string;
}
type ModelEvent = {
  readonly type: 'delta';
  readonly kind: 'text' | 'reasoning';
  readonly text: string;
}
 | {
  readonly type: 'call-delta';
  readonly id: string;
  readonly name: string;
  readonly text: string;
}
 | {
  readonly type: 'usage';
  readonly usage: Usage;
  readonly costUsd: number | null;
} | {
  readonly type: 'warning';
  readonly message: string;
}
 | {
  readonly type: 'finish';
  readonly reply: ModelReply;
};
interface Provider {
  readonly name: string;
  missing?(): string | undefined;
  resolve?(name: string, selected?: string): string | undefined;
  describe?(id: string): {
    readonly contextWindow?: number;
    readonly priced?: boolean;
  };
  stream(request: ModelRequest): AsyncIterable<ModelEvent>;
}
declare const phases: {
  readonly record: -200;
  readonly admit: -100;
  readonly prepare: -50;
  readonly extend: 0;
  readonly fit: 20;
  readonly limit: 50;
  readonly choose: 55;
  readonly place: 60;
  readonly send: 100;
};
interface RunChange {
  readonly agent?: AgentDefinition;
  readonly cwd?: string;
  readonly request?: Partial<Pick<RunRequest, 'prompt'> & Omit<RunOptions, 'agent'>>;
}
interface Vetting {
  readonly input?: unknown;
  readonly verdict?: Verdict;
}
interface Middleware {
  readonly name: string;
  readonly order?: number;
  readonly honours?: readonly string[];
  run?(run: Run, next: (change?: RunChange) => Promise<Receipt>): Promise<Receipt>;
  system?(prompt: string, run: Run): Awaitable<string>;
  model?(request: ModelRequest, run: Run, next: (request: ModelRequest) => Promise<ModelReply>): Promise<ModelReply>;
  tool?(call: ToolCall, run: Run, next: (call: ToolCall) => Promise<ToolResult>): Promise<ToolResult>;
  vet?(call: CheckedCall, run: Run): Awaitable<Vetting | undefined>;
  approve?(call: CheckedCall, doubt: Doubt, run: Run, next: () => Promise<Ruling | undefined>): Promise<Ruling | undefined>;
  perform?(call: CheckedCall, run: Run, next: () => Promise<ToolResult>): Promise<ToolResult>;
  idle?(run: Run, posted: AbortSignal): Awaitable<Message | undefined>;
  finish?(run: Run): Awaitable<void>;
  event?(event: RunEvent, run: Run): void;
}
declare const API_VERSION = 1;
interface Slot<T> {
  readonly name: string;
  readonly token: symbol;
  readonly holds?: T;
}
declare function defineSlot<T>(name: string): Slot<T>;
declare const slots: {
  readonly loader: Slot<Loader>;
  readonly refiner: Slot<Refiner>;
  readonly tool: Slot<Tool<unknown>>;
  readonly toolSource: Slot<ToolSource>;
  readonly provider: Slot<Provider>;
  readonly modelChooser: Slot<ModelChooser>;
  readonly gate: Slot<Gate>;
  readonly approver: Slot<Approver>;
  readonly middleware: Slot<Middleware>;
};
interface Settings {
  readonly agent?: string;
  readonly model?: string;
  readonly models?: Readonly<Record<string, string>>;
}
interface Environment {
  readonly cwd: string;
  readonly projectRoot: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly settings: Settings;
}
interface Services {
  readonly environment: Environment;
  all<T>(slot: Slot<T>): readonly T[];
  find<T>(slot: Slot<T>): T | undefined;
  get<T>(slot: Slot<T>): T;
}
interface Host {
  readonly environment: Environment;
  readonly slots: typeof slots;
  add<T>(slot: Slot<T>, factory: (services: Services) => T): void;
}
type Provision = (host: Host) => void;
type PluginUse = Plugin | readonly [Plugin, unknown];
interface Plugin<Options = unknown> {
  readonly name: string;
  readonly apiVersion: number;
  readonly options?: JsonSchema;
  readonly brings?: readonly PluginUse[];
  setup(host: Host, options: Options): void;
}
type RunStatus = 'done' | 'failed' | 'denied' | 'limit' | 'interrupted';
interface Denial {
  readonly tool: string;
  readonly reason: string;
  readonly by: 'agent' | 'policy' | 'user' | 'unattended';
}
interface Receipt {
  readonly status: RunStatus;
  readonly reason?: string;
  readonly text: string;
  readonly session: string;
  readonly agent: string;
  readonly model: string;
  readonly usage: Usage;
  readonly totalUsage: Usage;
  readonly costUsd: number | null;
  readonly durationMs?: number;
  readonly turns?: number;
  readonly filesChanged: readonly string[];
  readonly commands: readonly string[];
  readonly denials: readonly Denial[];
  readonly children: readonly Receipt[];
}
type RunEventBody = {
  type: 'run-start';
  session: string;
  agent: string;
  model: string;
  parent?: string;
} | {
  type: 'message';
  message: Message;
} | {
  type: 'delta';
  kind: 'text' | 'reasoning';
  text: string;
} | {
  type: 'call-delta';
  id: string;
  name: string;
  text: string;
}
 | {
  type: 'retry';
  reason: string;
  delayMs: number;
} | {
  type: 'usage';
  model: string;
  usage: Usage;
  costUsd: number | null;
  purpose?: string;
}
 | {
  type: 'tool-start';
  call: ToolCall;
  tool: string;
  effects: readonly Effect[];
  by?: Caller;
}
 | {
  type: 'tool-progress';
  callId: string;
  text: string;
}
 | {
  type: 'tool-end';
  call: ToolCall;
  result: ToolResult;
  denial?: Denial;
  by?: Caller;
} | {
  type: 'notice';
  severity: 'info' | 'warning';
  message: string;
}
 | {
  type: 'custom';
  name: string;
  data: unknown;
} | {
  type: 'run-end';
  receipt: Receipt;
};
type RunEvent = Readonly<RunEventBody & {
  run: string;
  time?: string;
}>;
interface RunOptions {
  readonly agent?: string | AgentDefinition;
  readonly model?: string;
  readonly onlyModel?: boolean;
  readonly effort?: string;
}
interface RunRequest extends RunOptions {
  readonly prompt: string | readonly ContentPart[];
  readonly parent?: Run;
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent, source: Run) => void;
}
type SideRequest = Pick<ModelRequest, 'system' | 'messages'> & Partial<Pick<ModelRequest, 'model' | 'effort' | 'tools' | 'textOnly' | 'options'>> & {
  readonly purpose: string;
};
interface InvokeOptions {
  readonly by: Caller;
  readonly approved?: boolean;
}
interface Stateful {
  state<T>(slot: Slot<T>, create: () => T): T;
}
interface Run extends Stateful {
  readonly id: string;
  readonly request: RunRequest;
  readonly conversation: Conversation;
  readonly services: Services;
  readonly parent: Run | undefined;
  readonly root: Run;
  readonly depth: number;
  readonly agent: AgentDefinition;
  readonly model: Model;
  readonly effort: string | undefined;
  readonly cwd: string;
  readonly tools: readonly Tool[];
  readonly signal: AbortSignal;
  stop(status: 'limit' | 'interrupted' | 'failed', reason: string): void;
  receipt(outcome: Pick<Receipt, 'status' | 'reason'>): Receipt;
  emit(event: RunEventBody): void;
  append(message: Message): void;
  post(message: Message): boolean;
  judge(call: Pick<CheckedCall, 'tool' | 'input' | 'effects'>): Promise<Verdict>;
  invoke(tool: string, input: unknown, options: InvokeOptions): Promise<ToolResult & {
    readonly denial?: Denial;
  }>;
  refreshTools(): void;
  findModel(name: string): Model;
  ask(request: SideRequest): Promise<ModelReply>;
}
interface ConversationOptions {
  readonly id?: string;
  readonly messages?: readonly Message[];
  readonly provide?: readonly Provision[];
}
interface Conversation extends Stateful {
  readonly id: string;
  readonly messages: readonly Message[];
  readonly services: Services;
  send(request: RunRequest): Promise<Receipt>;
  open(options?: ConversationOptions): Conversation;
  onClose(release: () => Awaitable<void>): void;
  close(): Promise<void>;
}
interface ModelChooser {
  forAgent(agent: AgentDefinition, options: RunOptions, parent?: Run): Model;
  find(name: string, selected?: string): Model;
}
type Awaitable<T> = T | Promise<T>;
type JsonSchema = Readonly<Record<string, unknown>>;
type Capability = 'read' | 'write' | 'execute' | 'network' | 'mcp';
interface PathEffect {
  readonly path: string;
  readonly realPath?: string;
}
type Effect = (PathEffect & {
  readonly type: 'read';
}) | (PathEffect & {
  readonly type: 'write';
  readonly change?: 'create' | 'modify' | 'delete';
}) | {
  readonly type: 'execute';
  readonly command: string;
  readonly cwd?: string;
} | {
  readonly type: 'network';
  readonly target: string;
} | {
  readonly type: 'mcp';
  readonly server: string;
  readonly tool: string;
  readonly readOnly: boolean;
} | {
  readonly type: 'delegate';
  readonly agent: string;
}
 | {
  readonly type: 'unspecified';
  readonly can: Capability;
};
interface FileChange {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}
interface ToolResult {
  readonly content: readonly ContentPart[];
  readonly isError?: boolean;
  readonly changes?: readonly FileChange[];
  readonly effects?: readonly Effect[];
}
interface ToolContext {
  readonly run: Run;
  readonly callId: string;
  readonly effects: readonly Effect[];
  permits(effect: Effect): Promise<boolean>;
}
interface Tool<Input = unknown> {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
  readonly can?: readonly Capability[];
  readonly mcp?: {
    readonly server: string;
    readonly tool: string;
    readonly spelled: string;
  };
  readonly unlisted?: boolean;
  readonly givesWay?: boolean;
  readonly implied?: boolean;
  isAvailable?(run: Run): Awaitable<boolean>;
  briefing?(run: Run): Awaitable<string>;
  touches?(input: Input, run: Run): Awaitable<readonly Effect[]>;
  preview?(input: Input, run: Run): Promise<readonly FileChange[]>;
  run(input: Input, context: ToolContext): Awaitable<string | ToolResult>;
}
interface ToolSource {
  tools(run: Run): Promise<readonly Tool[]>;
}
type Caller = 'agent' | 'user';
interface CheckedCall {
  readonly id: string;
  readonly name: string;
  readonly tool: Tool;
  readonly input: unknown;
  readonly effects: readonly Effect[];
  readonly given?: unknown;
  readonly by?: Caller;
  readonly vetted?: Verdict;
  readonly probe?: boolean;
}
type Verdict = {
  readonly decision: 'allow';
} | {
  readonly decision: 'deny';
  readonly reason: string;
}
 | {
  readonly decision: 'ask';
  readonly reason: string;
  readonly everyTime?: boolean;
};
type Doubt = Extract<Verdict, {
  decision: 'ask';
}>;
type Ruling = Exclude<Verdict, Doubt>;
interface Gate {
  readonly name: string;
  readonly honours?: readonly string[];
  check(call: CheckedCall, run: Run): Awaitable<Verdict | undefined>;
}
interface Approver {
  approve(call: CheckedCall, question: Doubt, run: Run): Promise<Ruling | undefined>;
}
interface Origin {
  readonly path?: string;
  readonly line?: number;
  readonly note?: string;
}
interface Diagnostic {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
  readonly path?: string;
  readonly line?: number;
}
interface AgentIdentity {
  readonly id: string;
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly source: Origin & {
    readonly format: string;
    readonly scope: 'project' | 'user' | 'plugin' | 'builtin';
  };
}
interface ToolRule {
  readonly grant: boolean;
  readonly name?: string;
  readonly server?: string;
  readonly can?: Capability;
  readonly when?: 'top' | 'child';
  readonly origin?: Origin;
}
interface ToolSelection {
  readonly base: 'inherit' | 'all' | 'none';
  readonly rules: readonly ToolRule[];
  readonly withinParent?: boolean;
}
interface AgentDefinition extends AgentIdentity {
  readonly description?: string;
  readonly mode: 'primary' | 'subagent' | 'all';
  readonly disabled?: boolean;
  readonly prompt: string;
  readonly tools: ToolSelection;
  readonly mcp: ToolSelection;
  readonly model?: string;
  readonly effort?: string;
  readonly sampling?: {
    readonly temperature?: number;
    readonly topP?: number;
  };
  readonly modelOptions?: Readonly<Record<string, unknown>>;
  readonly maxTurns?: number;
  readonly summarizeAtLimit?: boolean;
  readonly asTop?: Partial<Omit<AgentDefinition, keyof AgentIdentity | 'asTop'>>;
  readonly keepLastGood?: boolean;
  readonly requires?: readonly string[];
}
interface RejectedAgent extends AgentIdentity {
  readonly rejected: string;
}
interface ToolAlias {
  readonly name: string;
  readonly tools: readonly string[];
  readonly description?: string;
  parameters(tool: Tool): JsonSchema;
  translate(input: Record<string, unknown>): {
    readonly tool: string;
    readonly input: unknown;
  };
  express?(tool: string, input: unknown): Record<string, unknown>;
}
interface Vocabulary {
  readonly aliases: readonly ToolAlias[];
  readonly without?: readonly string[];
}
interface LoadResult {
  readonly agents: readonly (AgentDefinition | RejectedAgent)[];
  readonly diagnostics: readonly Diagnostic[];
  readonly preferred?: {
    readonly name: string;
    readonly rank: number;
  };
  readonly favoured?: boolean;
}
type Refiner = (results: readonly LoadResult[]) => readonly LoadResult[];
interface Loader {
  readonly format: string;
  readonly vocabulary?: Vocabulary;
  load(): Promise<LoadResult>;
}
type CatalogEntry = {
  readonly status: 'loaded' | 'shadowed' | 'disabled';
  readonly agent: AgentDefinition;
} | {
  readonly status: 'rejected';
  readonly agent: RejectedAgent;
};
interface Catalog {
  readonly entries: readonly CatalogEntry[];
  readonly diagnostics: readonly Diagnostic[];
  find(name?: string): AgentDefinition;
}
interface Agents {
  load(): Promise<Catalog>;
  latest(): Promise<Catalog>;
}
interface InspectOptions extends RunOptions, Pick<ConversationOptions, 'provide'> {
  readonly parent?: Run;
}
interface Runtime extends Services {
  readonly agents: Agents;
  readonly plugins: readonly {
    readonly name: string;
    readonly adds: readonly {
      slot: string;
      get: () => unknown;
    }[];
  }[];
  open(options?: ConversationOptions): Conversation;
  inspect<T>(options: InspectOptions, work: (run: Run) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
declare const runtimeSlot: Slot<Runtime>;
declare function namesOf({
  id,
  name,
  aliases,
  source
}: AgentIdentity): string[];
declare function createRuntime(environment: Environment, uses: readonly PluginUse[]): Runtime;
declare const BRAND: unique symbol;
declare class TroupeError extends Error {
  readonly code: string;
  readonly [BRAND] = true;
  constructor(code: string, message: string, options?: ErrorOptions);
  static is(error: unknown): error is TroupeError;
}
declare class ModelError extends TroupeError {
  readonly kind: 'transient' | 'overflow' | 'final';
  readonly retryAfterMs: number | undefined;
  constructor(kind: 'transient' | 'overflow' | 'final', message: string, options?: ErrorOptions & {
    retryAfterMs?: number;
  });
  static is(error: unknown): error is ModelError;
}
declare function messageOf(error: unknown): string;
declare const CAPABILITIES: readonly Capability[];
interface OfferedTool {
  readonly name: string;
  readonly tools: readonly [Tool, ...Tool[]];
  readonly alias?: ToolAlias;
}
declare function atTop(agent: AgentDefinition): AgentDefinition;
declare function capabilitiesOf(tool: Tool): readonly Capability[];
declare function resolveTools(agent: AgentDefinition, installed: readonly Tool[], vocabulary?: Vocabulary, inherited?: readonly Tool[]): OfferedTool[];
declare function isHonoured(need: string, services: Services): boolean;
declare function findMismatch(schema: JsonSchema, value: unknown): string | undefined;
declare function strictest<V extends Verdict>(verdicts: readonly (V | undefined)[]): V | undefined;
declare function matchesWildcard(pattern: string, text: string): boolean;
export {
  API_VERSION,
  AgentDefinition,
  AgentIdentity,
  Agents,
  Approver,
  AssistantPart,
  Awaitable,
  CAPABILITIES,
  Caller,
  Capability,
  Catalog,
  CatalogEntry,
  CheckedCall,
  ContentPart,
  Conversation,
  ConversationOptions,
  Denial,
  Diagnostic,
  Doubt,
  Effect,
  Environment,
  FileChange,
  Gate,
  Host,
  InspectOptions,
  InvokeOptions,
  JsonSchema,
  LoadResult,
  Loader,
  Message,
  Middleware,
  Model,
  ModelChooser,
  ModelError,
  ModelEvent,
  ModelReply,
  ModelRequest,
  type OfferedTool,
  Origin,
  Plugin,
  PluginUse,
  Provider,
  Provision,
  Receipt,
  Refiner,
  RejectedAgent,
  Ruling,
  Run,
  RunChange,
  RunEvent,
  RunEventBody,
  RunOptions,
  RunRequest,
  RunStatus,
  Runtime,
  Services,
  Settings,
  SideRequest,
  Slot,
  Stateful,
  Tool,
  ToolAlias,
  ToolCall,
  ToolContext,
  ToolResult,
  ToolRule,
  ToolSelection,
  ToolSource,
  ToolSpec,
  TroupeError,
  Usage,
  Verdict,
  Vetting,
  Vocabulary,
  atTop,
  capabilitiesOf,
  createRuntime,
  defineSlot,
  findMismatch,
  isHonoured,
  matchesWildcard,
  messageOf,
  namesOf,
  phases,
  resolveTools,
  runtimeSlot,
  slots,
  strictest,
};
