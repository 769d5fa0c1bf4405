import * as _troupejs_core from "@troupejs/core";
import { AgentDefinition, Catalog, CheckedCall, Conversation, Diagnostic, Effect, Environment, FileChange, Message, Origin, PluginUse, Provision, Run, RunEvent, RunOptions, Runtime, Services } from "@troupejs/core";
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
  readonly oauth?: false | {
    readonly clientId?: string;
    readonly clientSecret?: string;
    readonly scope?: string;
  };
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
  readonly editsOnly?: boolean;
  readonly neverAsk?: boolean;
}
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
interface Choice<Value extends string = string> {
  readonly value: Value;
  readonly label?: string;
  readonly hint?: string;
}
interface Dialog {
  choose<Value extends string>(question: string, choices: readonly Choice<Value>[]): Promise<Value | undefined>;
  chooseMany(question: string, choices: readonly Choice[], chosen: readonly string[]): Promise<string[] | undefined>;
  text(question: string): Promise<string | undefined>;
  confirm(question: string, changes?: readonly FileChange[]): Promise<boolean | undefined>;
  waitFor<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  say(text: string): void;
}
interface ChatCommand {
  readonly name: string;
  readonly summary: string;
  run(context: {
    readonly runtime: Runtime;
    readonly dialog: Dialog;
    readonly argument: string;
    readonly options: RunOptions;
  }): Promise<void>;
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
interface SkillSource {
  readonly format: string;
  folders(): Promise<readonly {
    readonly path: string;
    readonly scope: 'project' | 'user' | 'plugin';
    readonly prefix?: string;
  }[]>;
}
interface InstructionSource {
  readonly format: string;
  load(): Promise<readonly {
    readonly path: string;
    readonly text: string;
  }[]>;
}
interface PromptCommand {
  readonly name: string;
  readonly description?: string;
  readonly agent?: string;
  readonly model?: string;
  text(): Promise<string>;
}
interface PromptCommandSource {
  load(): Promise<{
    readonly commands: readonly PromptCommand[];
    readonly diagnostics: readonly Diagnostic[];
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
interface OtherRuntime {
  readonly projectRoot: string;
  readonly env: Environment['env'];
  readonly plugins?: readonly PluginUse[];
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
declare function secretVariables(services: Services): string[];
declare function environmentWithoutSecrets(services: Services): Record<string, string | undefined>;
declare function secretValues(services: Services): string[];
declare function maskSecrets(services: Services, text: string): string;
interface SessionSummary {
  readonly id: string;
  readonly cwd: string;
  readonly agent: string;
  readonly title: string;
  readonly updated: Date;
}
interface OpenedConversation {
  readonly conversation: Conversation;
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}
interface SessionStore {
  list(): Promise<readonly SessionSummary[]>;
  resume(options: RunOptions, provide: readonly Provision[]): Promise<OpenedConversation>;
}
declare const sessionStoreSlot: _troupejs_core.Slot<SessionStore>;
declare function openConversation(runtime: Runtime, options: RunOptions, provide?: readonly Provision[]): Promise<OpenedConversation>;
interface EarlierSession {
  readonly created: Date;
  readonly costUsd: number;
  messages(conversation: string): readonly Message[];
  events(conversation: string, name: string): readonly unknown[];
}
declare const earlierSessionSlot: _troupejs_core.Slot<EarlierSession>;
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
  }
  interface RunOptions {
    readonly permissions?: PermissionSettings;
    readonly limits?: Partial<Limits>;
    readonly resume?: string | true;
  }
  interface RunRequest {
    readonly compact?: boolean;
  }
}
interface TrustRequest {
  readonly path: string;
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
}
type ApprovalAnswer = {
  type: 'once';
} | {
  type: 'always';
} | {
  type: 'refuse';
  reason?: string;
};
interface User {
  approve(request: ApprovalRequest): Promise<ApprovalAnswer>;
  answer?(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined>;
}
declare const userSlot: _troupejs_core.Slot<User>;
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
  ApprovalAnswer,
  ApprovalRequest,
  ChatCommand,
  Choice,
  CodePosition,
  Command,
  CommandContext,
  CommandFlag,
  Configuration,
  CustomEvents,
  DEFAULT_LIMITS,
  Delegation,
  Dialog,
  EarlierSession,
  InstructionSource,
  KeyStore,
  Launch,
  Limits,
  LoaderFlag,
  McpCatalogue,
  McpServer,
  McpServerStatus,
  McpStatus,
  McpTransport,
  ModeSetting,
  ModelSettings,
  OpenedConversation,
  OtherRuntime,
  PERMISSION_MODES,
  PROTECTED_NAMES,
  PermissionLayer,
  PermissionMode,
  PermissionRule,
  PermissionSettings,
  Printer,
  PromptBuilder,
  PromptCommand,
  PromptCommandSource,
  PromptSection,
  ProviderSettings,
  Question,
  Replacement,
  STANDARD_TOOLS,
  Sandbox,
  Secrets,
  SessionStore,
  SessionSummary,
  SkillSource,
  StandardTool,
  StandardTools,
  Subject,
  Terminal,
  Todo,
  Trust,
  TrustRequest,
  TrustSource,
  User,
  WebSearch,
  WebSearchQuery,
  agentFlagSlot,
  agentWriterSlot,
  chatCommandSlot,
  commandSlot,
  configurationSlot,
  customData,
  describeTrustRequest,
  earlierSessionSlot,
  effectiveMode,
  emitCustom,
  environmentWithoutSecrets,
  instructionSourceSlot,
  isConfined,
  isTrusted,
  keyStoreSlot,
  limitsOf,
  loaderFlagSlot,
  looseness,
  maskSecrets,
  mcpCatalogueSlot,
  mcpStatusSlot,
  openConversation,
  printer,
  projectOpenerSlot,
  promptBuilderSlot,
  promptCommandSourceSlot,
  protectedPathsSlot,
  runtimeFactorySlot,
  sandboxSlot,
  secretValues,
  secretVariables,
  secretsSlot,
  sessionStoreSlot,
  skillSourceSlot,
  surveyTrust,
  trustSlot,
  trustSourceSlot,
  userSlot,
  webSearchSlot,
};
