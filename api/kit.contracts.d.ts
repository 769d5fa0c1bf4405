import * as _troupejs_core from "@troupejs/core";
import { AgentDefinition, AgentIdentity, Awaitable, Catalog, CheckedCall, Conversation, Diagnostic, Effect, Environment, FileChange, JsonSchema, Message, Origin, PluginUse, Provider, Provision, Receipt, Run, RunEvent, RunOptions, Runtime, Services, ToolContext, ToolResult, ToolRule, Vocabulary } from "@troupejs/core";
import { EditPlan } from "../edits/index.ts";
interface McpOauth {
  readonly clientId?: string;
  readonly clientSecret?: string;
  readonly scope?: string;
  readonly callbackPort?: number;
  readonly clientMetadataUrl?: string;
  readonly grantType?: 'authorization_code' | 'client_credentials';
  readonly privateKey?: string;
  readonly algorithm?: string;
  readonly issuer?: string;
}
type McpTransport = {
  readonly type: 'stdio';
  readonly command: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}
 | {
  readonly type: 'http' | 'sse' | 'auto';
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly oauth?: false | McpOauth;
};
interface McpServer {
  readonly name: string;
  readonly transport: McpTransport;
  readonly origin: Origin;
  readonly off?: 'disabled' | 'untrusted';
  readonly required?: boolean;
  readonly startupTimeoutMs?: number;
  readonly callTimeoutMs?: number;
  readonly includeTools?: readonly string[];
  readonly excludeTools?: readonly string[];
}
interface McpCatalogue {
  readonly format: string;
  readonly standing?: 'first' | 'alone';
  load(): Promise<{
    readonly servers: readonly McpServer[];
    readonly diagnostics: readonly Diagnostic[];
  }>;
}
declare const mcpCatalogueSlot: _troupejs_core.Slot<McpCatalogue>;
interface McpServerStatus extends Pick<McpServer, 'name' | 'origin'> {
  readonly target: string;
  readonly state: 'idle' | 'starting' | 'ready' | 'failed' | 'needs-login' | 'disabled' | 'untrusted';
  readonly tools: readonly string[];
  readonly problem?: string;
}
interface McpStatus {
  list(): Promise<readonly McpServerStatus[]>;
}
declare const mcpStatusSlot: _troupejs_core.Slot<McpStatus>;
declare const PERMISSION_MODES: readonly ['read-only', 'ask', 'auto', 'full-access'];
type PermissionMode = (typeof PERMISSION_MODES)[number];
type Subject =
{
  readonly type: 'wildcard';
  readonly pattern: string;
  readonly base?: string;
  readonly mcpName?: string;
}
 | {
  readonly type: 'regex';
  readonly pattern: string;
}
 | {
  readonly type: 'gitignore';
  readonly pattern: string;
  readonly base: string;
}
 | {
  readonly type: 'outside';
  readonly pattern?: string;
} | {
  readonly type: 'host';
  readonly pattern: string;
}
 | {
  readonly type: 'argument';
  readonly name: string;
  readonly pattern: string;
};
interface PermissionRule {
  readonly decision: 'allow' | 'ask' | 'deny' | 'defer';
  readonly tool?: string;
  readonly effect?: Exclude<Effect['type'], 'unspecified'>;
  readonly change?: 'create' | 'modify' | 'delete';
  readonly readOnly?: boolean;
  readonly subject?: Subject;
  readonly everyTime?: boolean;
  readonly unlessConfined?: boolean;
  readonly text: string;
  readonly origin?: Origin;
}
type PermissionLayer = readonly PermissionRule[];
interface ModeSetting {
  readonly mode: PermissionMode;
  readonly mayLoosen?: boolean;
  readonly isDefault?: boolean;
  readonly editsOnly?: boolean;
  readonly neverAsk?: boolean;
}
declare const onlyReadsSlot: _troupejs_core.Slot<(call: CheckedCall, run: Run) => Promise<boolean>>;
interface Delegation {
  readonly callable?: boolean;
  readonly background?: boolean;
  readonly forcedModel?: string;
  readonly builtins?: readonly string[];
  readonly defaultChild?: string;
  readonly named?: readonly string[];
  readonly capsChildren?: 'always' | 'as-child';
  readonly keepsReadOnly?: boolean;
  readonly runsBrokenChildren?: boolean;
}
declare module '@troupejs/core' {
  interface AgentDefinition {
    readonly blocked?: string;
    readonly dialect?: string;
    readonly color?: string;
    readonly icon?: string;
    readonly hidden?: boolean;
    readonly promptMode?: 'append' | 'replace';
    readonly initialPrompt?: string;
    readonly timeoutSeconds?: number;
    readonly permissions?: readonly PermissionLayer[];
    readonly permissionMode?: ModeSetting;
    readonly delegation?: Delegation;
    readonly isolation?: 'worktree';
    readonly skills?: readonly string[];
    readonly mcpServers?: readonly McpServer[];
    readonly shellEnv?: Readonly<Record<string, string>>;
    readonly automation?: readonly {
      readonly when: string;
      readonly command: string;
    }[];
    readonly origins?: Readonly<Record<string, Origin>>;
    readonly ignored?: readonly (Origin & {
      readonly key: string;
      readonly value: unknown;
      readonly note: string;
    })[];
    readonly native?: Readonly<Record<string, unknown>>;
  }
  interface Receipt {
    readonly worktree?: {
      readonly path: string;
      readonly branch: string;
    };
  }
  interface Vocabulary {
    readonly mcpName?: string;
  }
}
interface Remainder {
  readonly left: number;
  readonly of: number;
}
interface Allowance {
  readonly turns: Remainder;
  readonly usd: Remainder;
  readonly seconds: Remainder;
}
declare const allowanceSlot: _troupejs_core.Slot<(run: Run) => Allowance>;
declare module '@troupejs/core' {
  interface ModelRequest {
    readonly isClosing?: boolean;
  }
}
interface Choice<Value extends string = string> {
  readonly value: Value;
  readonly label?: string;
  readonly hint?: string;
}
interface Dialog {
  choose<Value extends string>(question: string, choices: readonly Choice<Value>[]): Promise<Value | undefined>;
  chooseMany(question: string, choices: readonly Choice[], chosen: readonly string[]): Promise<string[] | undefined>;
  text(question: string, options?: {
    readonly initial?: string;
  }): Promise<string | undefined>;
  confirm(question: string, changes?: readonly FileChange[]): Promise<boolean | undefined>;
  waitFor<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  say(text: string): void;
}
interface OpenChat {
  readonly conversation: Conversation;
  readonly isBusy: boolean;
  send(text: string): void;
  setDraft(text: string): void;
  switchAgent(name: string): Promise<void>;
  switchConversation(next: NextConversation): Promise<boolean>;
  showChanges(title: string, changes: readonly FileChange[]): Promise<void>;
}
interface NextConversation extends Pick<RunOptions, 'fork'> {
  readonly resume?: string;
  readonly draft?: string;
}
interface ChatCommandContext {
  readonly runtime: Runtime;
  readonly dialog: Dialog;
  readonly argument: string;
  readonly options: RunOptions;
  readonly chat?: OpenChat;
}
interface ChatCommand {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly summary: string;
  readonly key?: string;
  complete?(runtime: Runtime): Promise<readonly Choice[]>;
  run(context: ChatCommandContext): Promise<void>;
}
declare const chatCommandSlot: _troupejs_core.Slot<ChatCommand>;
interface Terminal {
  readonly stdin: NodeJS.ReadableStream & {
    readonly isTTY?: boolean;
  };
  readonly stdout: NodeJS.WritableStream & {
    readonly isTTY?: boolean;
    readonly columns?: number;
  };
  readonly stderr: NodeJS.WritableStream & {
    readonly isTTY?: boolean;
  };
}
interface CommandFlag {
  readonly flags: string;
  readonly description: string;
  readonly choices?: readonly string[];
  readonly hidden?: boolean;
  readonly repeatable?: boolean;
}
interface CommandContext {
  readonly runtime: Runtime;
  readonly terminal: Terminal;
  readonly args: readonly string[];
  readonly flags: Readonly<Record<string, unknown>>;
  readonly runOptions: RunOptions;
  readonly signal: AbortSignal;
}
interface Command {
  readonly name: string;
  readonly summary: string;
  readonly arguments?: string;
  readonly flags?: readonly CommandFlag[];
  readonly startsRuns?: boolean;
  run(context: CommandContext): Promise<number>;
}
declare const commandSlot: _troupejs_core.Slot<Command>;
interface Replacement {
  readonly old_string: string;
  readonly new_string: string;
  readonly replace_all?: boolean;
}
interface CodePosition {
  readonly path: string;
  readonly line: number;
  readonly symbol?: string;
  readonly column?: number;
}
interface Todo {
  readonly content: string;
  readonly status: 'pending' | 'in_progress' | 'completed' | 'cancelled';
}
interface Question {
  readonly question: string;
  readonly options?: readonly {
    readonly label: string;
    readonly description?: string;
  }[];
  readonly multiple?: boolean;
}
interface StandardTools {
  read: {
    path: string;
    offset?: number;
    limit?: number;
    files_only?: boolean;
  };
  write: {
    path: string;
    content: string;
  };
  edit: {
    path: string;
  } & (Replacement | {
    edits: readonly Replacement[];
  });
  notebook_edit: {
    path: string;
    cell?: string;
    source?: string;
    cell_type?: 'code' | 'markdown';
    action?: 'replace' | 'insert' | 'delete';
  };
  patch: {
    patch: string;
  };
  delete: {
    path: string;
  };
  list: {
    path?: string;
    ignore?: readonly string[];
  };
  glob: {
    pattern: string;
    path?: string;
    count?: boolean;
  };
  find_path: {
    query: string;
  };
  grep: {
    pattern: string;
    path?: string;
    glob?: string;
    type?: string;
    literal?: boolean;
    ignore_case?: boolean;
    multiline?: boolean;
    output?: 'content' | 'files' | 'count';
    line_numbers?: boolean;
    context?: number;
    before?: number;
    after?: number;
    limit?: number;
    offset?: number;
  };
  shell: {
    command: string;
    cwd?: string;
    timeout_ms?: number;
    background?: boolean;
    yield_ms?: number;
    clean?: boolean;
  };
  job_output: {
    id: string;
    wait_ms?: number;
  };
  job_kill: {
    id: string;
    force?: boolean;
  };
  web_fetch: {
    url: string;
    format?: 'markdown' | 'text' | 'html';
    timeout_ms?: number;
  };
  web_search: {
    query: string;
    allowed_domains?: readonly string[];
    blocked_domains?: readonly string[];
  };
  definition: CodePosition;
  usages: CodePosition;
  hover: CodePosition;
  diagnostics: {
    path: string;
  };
  rename: CodePosition & {
    new_name: string;
  };
  todo_write: {
    todos: readonly Todo[];
  };
  todo_read: Record<string, never>;
  ask_user: {
    questions: readonly Question[];
  };
  plan: {
    plan: string;
  };
  skill: {
    name: string;
    resource?: string;
    args?: string;
  };
  delegate: {
    prompt: string;
    agent?: string;
    name?: string;
    model?: string;
    effort?: string;
    background?: boolean;
    instructions?: string;
  };
}
type StandardTool = keyof StandardTools;
declare const STANDARD_TOOLS: readonly StandardTool[];
interface CustomEvents {
  todos: {
    readonly todos: readonly Todo[];
  };
  plan: {
    readonly plan: string;
  };
}
declare function emitCustom<Name extends keyof CustomEvents>(run: Run, name: Name, data: CustomEvents[Name]): void;
declare function customData<Name extends keyof CustomEvents>(event: RunEvent, name: Name): CustomEvents[Name] | undefined;
interface Edits {
  preview(run: Run, plan: EditPlan): Promise<FileChange[]>;
  commit(context: ToolContext, plan: EditPlan): Promise<ToolResult>;
}
declare const editsSlot: _troupejs_core.Slot<Edits>;
type Tidying = <T>(run: Run, work: () => Promise<T>) => Promise<T>;
declare const tidyingSlot: _troupejs_core.Slot<Tidying>;
interface SpokenCall {
  readonly id: string;
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly real: CheckedCall;
  readonly isWhole: boolean;
}
type Occasion = {
  readonly moment: 'session-start';
  readonly source: 'startup' | 'resume' | 'compact';
} | {
  readonly moment: 'prompt';
  readonly prompt: string;
} | {
  readonly moment: 'before-call' | 'approval';
  readonly call: SpokenCall;
} | {
  readonly moment: 'after-call' | 'call-failed';
  readonly call: SpokenCall;
  readonly result: ToolResult;
} | {
  readonly moment: 'child-start';
}
 | {
  readonly moment: 'stop' | 'child-stop';
  readonly answer: string;
  readonly repeats: number;
} | {
  readonly moment: 'before-summary';
  readonly trigger: 'auto' | 'manual';
  readonly focus: string;
} | {
  readonly moment: 'notification';
  readonly message: string;
} | {
  readonly moment: 'session-end';
};
type HookMoment = Occasion['moment'];
type HookAction = {
  readonly type: 'command';
  readonly command: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}
 | {
  readonly type: 'prompt';
  readonly prompt: string;
  readonly model?: string;
}
 | {
  readonly type: 'unsupported';
  readonly kind: string;
};
interface Hook {
  readonly format: string;
  readonly moment: HookMoment;
  readonly event: string;
  readonly matcher: string;
  readonly condition?: PermissionLayer;
  readonly action: HookAction;
  readonly timeoutSeconds: number;
  readonly failsClosed?: boolean;
  readonly inBackground?: boolean;
  readonly trusted: boolean;
  readonly origin: Origin;
}
interface HookAnswer {
  readonly decision?: 'allow' | 'ask' | 'deny';
  readonly reason?: string;
  readonly input?: Readonly<Record<string, unknown>>;
  readonly context?: string;
  readonly notice?: string;
  readonly halt?: string;
}
interface HookOutput {
  readonly text: string;
  readonly json: Readonly<Record<string, unknown>>;
}
interface HookDialect {
  readonly format: string;
  readonly vocabulary?: Vocabulary;
  readonly hidesResults?: boolean;
  isAbout(hook: Hook, occasion: Occasion, run: Run): boolean;
  input(hook: Hook, occasion: Occasion, run: Run): object;
  variables(run: Run): Readonly<Record<string, string>>;
  answer(output: HookOutput, occasion: Occasion): HookAnswer;
}
declare const hookDialectSlot: _troupejs_core.Slot<HookDialect>;
interface RuleMatcher {
  refuses(layer: PermissionLayer, call: CheckedCall, run: Run): Promise<boolean>;
}
declare const ruleMatcherSlot: _troupejs_core.Slot<RuleMatcher>;
interface SetUp {
  readonly format: string;
  readonly permissions?: readonly PermissionLayer[];
  readonly withheld?: readonly ToolRule[];
  readonly isMerged?: boolean;
  readonly hooks?: readonly Hook[];
  readonly shellEnv?: Readonly<Record<string, string>>;
  readonly folders?: readonly string[];
  readonly defaults?: Partial<Pick<AgentDefinition, 'model' | 'effort' | 'permissionMode' | 'prompt' | 'origins'>>;
  readonly builtins?: readonly string[];
  readonly presence?: 'project' | 'user';
}
interface SetUpItem {
  readonly path: string;
  readonly key?: string;
  readonly format: string;
  readonly kind: string;
  readonly status: 'honoured' | 'waiting' | 'ignored';
  readonly reason?: string;
}
interface Inventory {
  readonly format: string;
  list(): Promise<{
    readonly files: readonly string[];
    readonly items: readonly SetUpItem[];
  }>;
}
declare const inventorySlot: _troupejs_core.Slot<Inventory>;
interface Checkup {
  readonly name: string;
  describe(run: Run): Awaitable<string>;
}
declare const checkupSlot: _troupejs_core.Slot<Checkup>;
declare const IGNORED_RESTRICTION = "ignored-restriction";
declare module '@troupejs/core' {
  interface AgentDefinition {
    readonly boundBy?: readonly SetUp[];
    readonly adopts?: boolean;
    readonly hooks?: readonly Hook[];
  }
  interface Tool {
    readonly whenUnavailable?: string;
  }
  interface LoadResult {
    readonly setUp?: SetUp;
  }
  interface Settings {
    readonly adopt?: readonly string[];
  }
  interface RunOptions {
    readonly folders?: readonly string[];
  }
  interface Receipt {
    readonly skipped?: readonly {
      readonly path: string;
      readonly summary: string;
    }[];
  }
}
declare function formatsOf({
  source,
  boundBy
}: AgentDefinition): string[];
declare function workspaceOf({
  cwd,
  root,
  agent
}: Pick<Run, 'cwd' | 'root' | 'agent'>): string[];
declare function isInWorkspace(run: Pick<Run, 'cwd' | 'root' | 'agent'>, realPath: string): boolean;
interface SkillSource {
  readonly format: string;
  folders(): Promise<readonly {
    readonly path: string;
    readonly scope: 'project' | 'user' | 'plugin';
    readonly prefix?: string;
  }[]>;
  prepare?(skill: {
    readonly path: string;
    readonly scope: 'project' | 'user' | 'plugin';
  }, argument: string): Promise<Invocation>;
}
interface Instruction {
  readonly path: string;
  readonly text: string;
  readonly scope?: 'project' | 'user' | 'plugin' | 'builtin';
  readonly paths?: readonly string[];
  readonly base?: string;
  readonly mayBeAnyFile?: boolean;
}
interface Reading {
  readonly atStart?: boolean;
}
interface FoundInstructions {
  readonly instructions: readonly Instruction[];
  readonly diagnostics: readonly Diagnostic[];
}
interface InstructionSource {
  readonly format: string;
  load(): Promise<readonly {
    readonly path: string;
    readonly text: string;
  }[]>;
  loadAll?(when?: Reading): Promise<FoundInstructions>;
  loadIn?(folder: string): Promise<FoundInstructions>;
}
type CommandPart = string | {
  readonly shell: string;
} | {
  readonly file: string;
  readonly written: string;
  readonly isArgument?: boolean;
};
interface Invocation {
  readonly parts: readonly CommandPart[];
  readonly agent?: string;
  readonly model?: string;
  readonly effort?: string;
  readonly isDelegated?: boolean;
  readonly setUp?: SetUp;
  readonly diagnostics?: readonly Diagnostic[];
}
interface PromptCommand {
  readonly name: string;
  readonly otherName?: string;
  readonly description?: string;
  readonly agent?: string;
  readonly model?: string;
  readonly format?: string;
  readonly path?: string;
  readonly hint?: string;
  readonly forModel?: boolean;
  readonly hidden?: boolean;
  text(): Promise<string>;
  prepare?(argument: string, run?: Run): Promise<Invocation>;
}
interface PromptCommandSource {
  readonly offersSkillsTo?: string;
  load(when?: Reading): Promise<{
    readonly commands: readonly PromptCommand[];
    readonly diagnostics: readonly Diagnostic[];
    readonly findUnlisted?: (name: string) => PromptCommand | undefined;
  }>;
}
interface AgentFlag {
  readonly name: string;
  readonly description: string;
  select(value: string, catalog: Catalog): string;
}
interface LoaderFlag {
  readonly flags: string;
  readonly description: string;
  accept(value: string): void;
}
declare const loaderFlagSlot: _troupejs_core.Slot<LoaderFlag>;
declare const skillSourceSlot: _troupejs_core.Slot<SkillSource>;
declare const instructionSourceSlot: _troupejs_core.Slot<InstructionSource>;
declare const promptCommandSourceSlot: _troupejs_core.Slot<PromptCommandSource>;
declare const agentFlagSlot: _troupejs_core.Slot<AgentFlag>;
interface Job {
  readonly command: string;
  readonly agent: string;
  readonly startedAt: number;
  isRunning(): boolean;
  tail(): string;
  stop(): Promise<void>;
}
declare function jobsIn(conversation: Conversation): Job[];
declare function backgroundSignal(run: Run): AbortSignal;
declare function moveToBackground(run: Run): void;
interface Limits {
  readonly maxTurns: number;
  readonly maxCostUsd: number;
  readonly timeoutSeconds: number;
  readonly maxDepth: number;
  readonly maxWidth: number;
  readonly maxSubagents: number;
  readonly retries: number;
  readonly idleTimeoutSeconds: number;
}
declare const DEFAULT_LIMITS: Limits;
declare function limitsOf(run: Run): Limits;
interface ModelSettings {
  readonly contextWindow?: number;
  readonly maxOutput?: number;
  readonly price?: {
    readonly input: number;
    readonly output: number;
    readonly cacheRead?: number;
    readonly cacheWrite?: number;
  };
  readonly efforts?: readonly string[];
}
interface ProviderSettings {
  readonly protocol?: string;
  readonly baseUrl?: string;
  readonly apiKeyEnv?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly models?: Readonly<Record<string, ModelSettings>>;
  readonly options?: Readonly<Record<string, unknown>>;
}
interface PermissionSettings {
  readonly mode?: PermissionMode;
  readonly allow?: readonly string[];
  readonly ask?: readonly string[];
  readonly deny?: readonly string[];
  readonly sandbox?: boolean;
}
declare module '@troupejs/core' {
  interface Settings {
    readonly providers?: Readonly<Record<string, ProviderSettings>>;
    readonly mcpServers?: Readonly<Record<string, {
      readonly entry: unknown;
      readonly path: string;
      readonly scope: 'user' | 'project';
    }>>;
    readonly permissions?: PermissionSettings;
    readonly limits?: Partial<Limits>;
    readonly telemetry?: boolean;
  }
  interface RunOptions {
    readonly permissions?: PermissionSettings;
    readonly limits?: Partial<Limits>;
    readonly resume?: string | true;
    readonly fork?: boolean | {
      readonly before: string;
    };
    readonly sessionId?: string;
  }
  interface RunRequest {
    readonly compact?: boolean;
    readonly isFromModel?: boolean;
  }
}
interface Route {
  readonly provider: string;
  readonly protocol?: string;
  readonly replaces?: string;
  readonly source: string;
  readonly isGateway?: boolean;
  readonly takesAnyName?: boolean;
  readonly problem?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly apiKeyEnv?: string;
  readonly keyHelper?: {
    readonly command: string;
    readonly source: string;
    readonly lifetimeMs: number;
  };
  readonly headers?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string>>;
  readonly models?: Readonly<Record<string, ModelSettings & {
    readonly id?: string;
  }>>;
  readonly defaultModel?: string;
}
interface RouteSource {
  readonly format: string;
  current(): readonly Route[];
}
interface RouteOpener {
  readonly protocol: string;
  open(route: Route): Provider;
}
interface Providers {
  readonly byName: ReadonlyMap<string, Provider>;
  readonly binding: ReadonlySet<Provider>;
  readonly own?: Provider;
}
interface ProviderDirectory {
  providers(format?: string): Providers;
}
type FailureHint = 'busy' | 'amended' | 'no-such-model' | 'bad-key' | 'gave-up';
declare const routeSourceSlot: _troupejs_core.Slot<RouteSource>;
declare const routeOpenerSlot: _troupejs_core.Slot<RouteOpener>;
declare const providerDirectorySlot: _troupejs_core.Slot<ProviderDirectory>;
declare module '@troupejs/core' {
  interface Provider {
    readonly protocol?: string;
    readonly standing?: 'vendor' | 'moved' | 'gateway' | 'local';
    readonly onlyByName?: boolean;
    defaultModel?(): string | undefined;
    owns?(id: string): boolean;
    hasRetired?(id: string): boolean;
    models?(): Readonly<Record<string, ModelSettings>>;
  }
  interface Model {
    readonly insteadOf?: {
      readonly name: string;
      readonly notice: string;
    };
    readonly replace?: () => Model | undefined;
  }
  interface ModelError {
    hint?: FailureHint;
  }
  interface ToolResult {
    readonly isWaiting?: boolean;
  }
  interface AgentDefinition {
    readonly pinnedModels?: Readonly<Record<string, string>>;
  }
  interface Settings {
    readonly modelFallback?: boolean;
  }
  interface RunOptions {
    readonly fallbackModel?: string;
  }
  interface Receipt {
    readonly requestedModel?: string;
  }
}
interface FrontmatterKeys {
  readonly restricting: readonly string[];
  readonly other: readonly string[];
}
interface Needs {
  readonly tools: readonly string[];
  readonly mcp: readonly {
    readonly server: string;
    readonly tool?: string;
  }[];
}
interface NarrowingRequest {
  readonly agent: AgentDefinition;
  readonly needs: Needs;
  readonly servers: readonly string[];
  readonly services: Services;
  readonly valueAt: (...path: readonly string[]) => unknown;
}
interface FieldChange {
  readonly path: readonly string[];
  readonly value: string | boolean | readonly string[];
}
interface Narrower {
  readonly keys?: FrontmatterKeys;
  readonly limit?: string;
  propose(request: NarrowingRequest): readonly (readonly FieldChange[])[];
}
declare const narrowerSlot: _troupejs_core.Slot<{
  readonly format: string;
  load(): Promise<Narrower>;
}>;
interface PowerChange {
  readonly agent: string | null;
  readonly name: string;
  readonly direction: 'wider' | 'narrower';
  readonly text: string;
}
declare const powerComparisonSlot: _troupejs_core.Slot<(before: Runtime, after: Runtime) => Promise<readonly PowerChange[]>>;
interface Printer {
  text(text: string): 0;
  styled(text: string): 0;
  json(value: unknown): 0;
  warning(message: string): void;
}
declare function printer({
  runtime,
  terminal
}: Pick<CommandContext, 'runtime' | 'terminal'>): Printer;
interface PromptSection {
  readonly text: string;
  readonly source: string;
}
interface PromptBuilder {
  sections(agent: AgentDefinition, cwd: string): Promise<readonly PromptSection[]>;
}
declare const promptBuilderSlot: _troupejs_core.Slot<PromptBuilder>;
declare const standingFactsSlot: _troupejs_core.Slot<(run: Run) => Awaitable<string | undefined>>;
type RuleScope = 'conversation' | 'project';
interface UserRule {
  readonly decision: 'allow' | 'ask' | 'deny';
  readonly text: string;
  readonly source: RuleScope | 'answer' | 'configuration' | 'flags';
}
interface RuleBook {
  list(conversation: Conversation, options: RunOptions): readonly UserRule[];
  add(conversation: Conversation, rule: UserRule & {
    readonly source: RuleScope;
  }): Promise<void>;
  remove(conversation: Conversation, rule: UserRule): Promise<void>;
}
declare const ruleBookSlot: _troupejs_core.Slot<RuleBook>;
interface RunFlag {
  readonly flags: string;
  readonly description: string;
  readonly hidden?: boolean;
  continues?(argument: string): boolean;
  apply(values: readonly string[], options: RunOptions, warn: (message: string) => void): Promise<RunOptions>;
}
declare const runFlagSlot: _troupejs_core.Slot<RunFlag>;
declare module '@troupejs/core' {
  interface RunOptions {
    readonly appendSystemPrompt?: string;
    readonly outputSchema?: JsonSchema;
  }
  interface Receipt {
    readonly output?: unknown;
  }
}
declare function readFlagFile(flag: string, given: string, environment: Environment): {
  path: string;
  text: string;
};
declare function readFlagJson(flag: string, given: string, environment: Environment): Promise<{
  path: string;
  value: Readonly<Record<string, unknown>>;
}>;
interface OtherRuntime {
  readonly projectRoot: string;
  readonly env: Environment['env'];
  readonly plugins?: readonly PluginUse[];
  readonly without?: readonly string[];
  readonly trust: 'same' | 'preview';
}
declare const runtimeFactorySlot: _troupejs_core.Slot<(options: OtherRuntime) => Promise<Runtime>>;
interface Configuration {
  saveModel(model: string): Promise<string>;
}
declare const configurationSlot: _troupejs_core.Slot<Configuration>;
declare const projectOpenerSlot: _troupejs_core.Slot<(cwd: string, flags: Readonly<Record<string, unknown>>) => Promise<Runtime>>;
interface Launch {
  readonly file: string;
  readonly args: readonly string[];
  readonly release?: () => void;
}
interface Sandbox {
  confine(launch: Launch, run: Run): Promise<Launch>;
  isAvailable(run: Run): Promise<boolean>;
}
declare const sandboxSlot: _troupejs_core.Slot<Sandbox>;
declare function wantsSandbox(run: Run): boolean;
declare function isConfined(run: Run): Promise<boolean>;
interface Secrets {
  readonly variables?: readonly string[];
  values?(): readonly string[];
}
interface KeyStore {
  get(provider: string): string | undefined;
  set(provider: string, key: string): Promise<void>;
}
declare const secretsSlot: _troupejs_core.Slot<Secrets>;
declare const keyStoreSlot: _troupejs_core.Slot<KeyStore>;
declare const SECRET_MASK = "[secret]";
declare function secretVariables(services: Services): string[];
declare function environmentWithoutSecrets(services: Services): Record<string, string | undefined>;
declare function secretValues(services: Services): string[];
declare function maskSecrets(services: Services, text: string): string;
declare function masksOverKey(services: Services, before: string, after: string): boolean;
interface SessionSummary {
  readonly id: string;
  readonly cwd: string;
  readonly agent: string;
  readonly title: string;
  readonly updated: Date;
  readonly lastMessage?: string;
  readonly length?: number;
  readonly branch?: string;
}
interface OpenedConversation {
  readonly conversation: Conversation;
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}
interface SessionStore {
  list(options?: {
    readonly detailed?: boolean;
  }): Promise<readonly SessionSummary[]>;
  pathOf?(conversation: string): string;
  resume(options: RunOptions, provide: readonly Provision[]): Promise<OpenedConversation>;
  read?(wanted: string | true): Promise<SavedSession>;
  checkNewId?(id: string): Promise<void>;
  runsOf?(agent: AgentIdentity): Promise<{
    readonly runs: readonly SavedRun[];
    readonly warnings: readonly string[];
  }>;
}
interface SavedSession extends EarlierSession {
  readonly id: string;
  readonly runs: readonly {
    readonly id: string;
    readonly agent: string;
    readonly prompt?: string;
  }[];
  readonly warnings: readonly string[];
}
declare const sessionStoreSlot: _troupejs_core.Slot<SessionStore>;
declare function shortId(id: string): string;
declare function openConversation(runtime: Runtime, options: RunOptions, provide?: readonly Provision[]): Promise<OpenedConversation>;
interface EarlierRun {
  readonly id: string;
  readonly parent: string;
  readonly agent: string;
  readonly model: string;
  readonly messages: readonly Message[];
  readonly receipt?: Omit<Receipt, 'children' | 'text'>;
}
interface EarlierSession {
  readonly created: Date;
  readonly costUsd: number;
  readonly contextTokens?: number;
  messages(conversation: string): readonly Message[];
  subagents?(): readonly EarlierRun[];
  events(conversation: string, name: string): readonly unknown[];
}
declare const earlierSessionSlot: _troupejs_core.Slot<EarlierSession>;
interface SavedRun {
  readonly session: string;
  readonly agent: string;
  readonly calls: readonly string[];
  readonly refused: readonly string[];
  readonly children: readonly SavedRun[];
}
declare function refuseSessionFlags({
  resume,
  fork,
  sessionId
}: RunOptions, piece: string): void;
type InFormat<T> = T & {
  readonly format: string;
};
interface Survey {
  readonly catalog: Catalog;
  readonly servers: readonly InFormat<McpServer>[];
  readonly commands: readonly PromptCommand[];
  readonly instructions: readonly InFormat<FoundInstructions['instructions'][number]>[];
  readonly diagnostics: readonly Diagnostic[];
}
declare function readEverything(runtime: Runtime): Promise<Survey>;
declare function instructionsOf(source: InstructionSource, when?: Reading): Promise<FoundInstructions>;
interface TrustRequest {
  readonly path: string;
  readonly key?: string;
  readonly summary: string;
  readonly content?: unknown;
  readonly actsAtOnce?: boolean;
}
interface Trust {
  allows(request: TrustRequest): boolean;
  held(): readonly TrustRequest[];
  approve(requests: readonly TrustRequest[]): Promise<void>;
}
interface TrustSource {
  requests(): readonly TrustRequest[];
}
declare const trustSlot: _troupejs_core.Slot<Trust>;
declare const trustSourceSlot: _troupejs_core.Slot<TrustSource>;
declare function isTrusted(services: Services, request: TrustRequest): boolean;
declare function surveyTrust(runtime: Runtime, {
  foresee
}?: {
  foresee?: boolean | undefined;
}): Promise<readonly TrustRequest[]>;
declare function describeTrustRequest({
  path,
  summary
}: TrustRequest, environment: Environment): string;
interface ApprovalRequest {
  readonly call: CheckedCall;
  readonly run: Run;
  readonly chain: readonly string[];
  readonly reason: string;
  readonly changes: readonly FileChange[];
  readonly always?: string;
  readonly offer?: {
    readonly label: string;
    readonly rules: readonly string[];
  };
}
declare function describeApproval({
  call,
  chain,
  reason
}: ApprovalRequest): string;
type ApprovalAnswer = {
  type: 'once';
} | {
  type: 'always';
}
 | {
  type: 'rules';
  scope: RuleScope;
}
 | {
  type: 'refuse';
  reason?: string;
}
 | {
  type: 'reconsider';
};
interface User {
  approve(request: ApprovalRequest): Promise<ApprovalAnswer>;
  answer?(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined>;
}
declare const userSlot: _troupejs_core.Slot<User>;
type MessageCheck = (text: string, run: Run) => Promise<{
  readonly refusal?: string;
  readonly more?: Message;
}>;
declare const messageCheckSlot: _troupejs_core.Slot<MessageCheck>;
interface AgentDraft extends Pick<AgentDefinition, 'mode' | 'prompt' | 'promptMode' | 'model' | 'effort' | 'sampling' | 'maxTurns' | 'timeoutSeconds' | 'color' | 'skills'> {
  readonly name: string;
  readonly description: string;
  readonly tools: readonly string[] | 'all';
  readonly servers: readonly {
    readonly name: string;
    readonly tools?: readonly string[];
  }[];
  readonly commands?: readonly {
    readonly pattern: string;
    readonly decision: 'ask' | 'deny';
  }[];
}
interface AgentWriter {
  readonly format: string;
  folders(environment: Environment): {
    readonly project: string;
    readonly user: string;
  };
  readonly choices?: readonly string[];
  readonly always?: readonly string[];
  readonly alsoGrants?: Readonly<Record<string, readonly string[]>>;
  readonly needsATool?: boolean;
  files(draft: AgentDraft): Promise<readonly {
    readonly path: string;
    readonly text: string;
  }[]>;
  register?(path: string, folder: string, environment: Environment): Promise<FileChange | undefined>;
}
declare const agentWriterSlot: _troupejs_core.Slot<AgentWriter>;
declare const chosenModeSlot: _troupejs_core.Slot<() => PermissionMode | undefined>;
declare function effectiveMode(run: Pick<Run, 'agent' | 'parent' | 'services'> & {
  readonly root: Pick<Run, 'request'>;
}): ModeSetting;
declare function looseness({
  mode,
  editsOnly
}: ModeSetting): number;
declare const PROTECTED_NAMES: readonly string[];
declare const protectedPathsSlot: _troupejs_core.Slot<readonly string[]>;
type WebSearchQuery = StandardTools['web_search'];
interface WebSearch {
  readonly name: string;
  serves(run: Run): boolean;
  search(query: WebSearchQuery, run: Run): Promise<string>;
}
declare const webSearchSlot: _troupejs_core.Slot<WebSearch>;
export {
  AgentDraft,
  AgentFlag,
  AgentWriter,
  Allowance,
  ApprovalAnswer,
  ApprovalRequest,
  ChatCommand,
  ChatCommandContext,
  Checkup,
  Choice,
  CodePosition,
  Command,
  CommandContext,
  CommandFlag,
  CommandPart,
  Configuration,
  CustomEvents,
  DEFAULT_LIMITS,
  Delegation,
  Dialog,
  EarlierRun,
  EarlierSession,
  Edits,
  FailureHint,
  FieldChange,
  FoundInstructions,
  Hook,
  HookAction,
  HookAnswer,
  HookDialect,
  HookMoment,
  HookOutput,
  IGNORED_RESTRICTION,
  Instruction,
  InstructionSource,
  Inventory,
  Invocation,
  Job,
  KeyStore,
  Launch,
  Limits,
  LoaderFlag,
  McpCatalogue,
  McpOauth,
  McpServer,
  McpServerStatus,
  McpStatus,
  McpTransport,
  MessageCheck,
  ModeSetting,
  ModelSettings,
  Narrower,
  NarrowingRequest,
  Needs,
  NextConversation,
  Occasion,
  OpenChat,
  OpenedConversation,
  OtherRuntime,
  PERMISSION_MODES,
  PROTECTED_NAMES,
  PermissionLayer,
  PermissionMode,
  PermissionRule,
  PermissionSettings,
  PowerChange,
  Printer,
  PromptBuilder,
  PromptCommand,
  PromptCommandSource,
  PromptSection,
  ProviderDirectory,
  ProviderSettings,
  Providers,
  Question,
  Reading,
  Remainder,
  Replacement,
  Route,
  RouteOpener,
  RouteSource,
  RuleBook,
  RuleMatcher,
  RuleScope,
  RunFlag,
  SECRET_MASK,
  STANDARD_TOOLS,
  Sandbox,
  SavedRun,
  SavedSession,
  Secrets,
  SessionStore,
  SessionSummary,
  SetUp,
  SetUpItem,
  SkillSource,
  SpokenCall,
  StandardTool,
  StandardTools,
  Subject,
  Survey,
  Terminal,
  Tidying,
  Todo,
  Trust,
  TrustRequest,
  TrustSource,
  User,
  UserRule,
  WebSearch,
  WebSearchQuery,
  agentFlagSlot,
  agentWriterSlot,
  allowanceSlot,
  backgroundSignal,
  chatCommandSlot,
  checkupSlot,
  chosenModeSlot,
  commandSlot,
  configurationSlot,
  customData,
  describeApproval,
  describeTrustRequest,
  earlierSessionSlot,
  editsSlot,
  effectiveMode,
  emitCustom,
  environmentWithoutSecrets,
  formatsOf,
  hookDialectSlot,
  instructionSourceSlot,
  instructionsOf,
  inventorySlot,
  isConfined,
  isInWorkspace,
  isTrusted,
  jobsIn,
  keyStoreSlot,
  limitsOf,
  loaderFlagSlot,
  looseness,
  maskSecrets,
  masksOverKey,
  mcpCatalogueSlot,
  mcpStatusSlot,
  messageCheckSlot,
  moveToBackground,
  narrowerSlot,
  onlyReadsSlot,
  openConversation,
  powerComparisonSlot,
  printer,
  projectOpenerSlot,
  promptBuilderSlot,
  promptCommandSourceSlot,
  protectedPathsSlot,
  providerDirectorySlot,
  readEverything,
  readFlagFile,
  readFlagJson,
  refuseSessionFlags,
  routeOpenerSlot,
  routeSourceSlot,
  ruleBookSlot,
  ruleMatcherSlot,
  runFlagSlot,
  runtimeFactorySlot,
  sandboxSlot,
  secretValues,
  secretVariables,
  secretsSlot,
  sessionStoreSlot,
  shortId,
  skillSourceSlot,
  standingFactsSlot,
  surveyTrust,
  tidyingSlot,
  trustSlot,
  trustSourceSlot,
  userSlot,
  wantsSandbox,
  webSearchSlot,
  workspaceOf,
};
