import { AgentDefinition, AgentIdentity, Awaitable, Catalog, CheckedCall, Diagnostic, Effect, Environment, FileChange, Host, JsonSchema, LoadResult, Origin, RejectedAgent, Run, Services, ToolAlias, ToolResult, ToolRule, ToolSelection, Vocabulary } from "@troupejs/core";
import { RevisedProject, UnreadableFile } from "../files/index.ts";
interface FrontmatterKeys {
  readonly restricting: readonly string[];
  readonly other: readonly string[];
}
declare function codeNavigation(name: string): ToolAlias;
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
interface DataNode {
  readonly value: unknown;
  readonly line?: number;
  readonly children?: ReadonlyMap<string, DataNode>;
  readonly repeated?: boolean;
}
declare namespace value_types_d_exports {
  export { ValueType, count, flag, keyOf, label, list, map, matching, names, number, oneOf, positive, text, textMap, texts };
}
interface ValueType<T> {
  readonly expected: string;
  readonly choices?: readonly string[];
  read(value: unknown): T | undefined;
}
declare const text: ValueType<string>;
declare const label: ValueType<string>;
declare const flag: ValueType<boolean>;
declare const number: ValueType<number>;
declare const positive: ValueType<number>;
declare const count: ValueType<number>;
declare const map: ValueType<Readonly<Record<string, unknown>>>;
declare const list: ValueType<readonly unknown[]>;
declare const texts: ValueType<string[]>;
declare const textMap: ValueType<Record<string, string>>;
declare const names: ValueType<string[]>;
declare function oneOf<const T extends string>(...choices: readonly T[]): ValueType<T>;
declare function keyOf<T extends object>(table: T): ValueType<keyof T & string>;
declare function matching(pattern: RegExp, expected: string): ValueType<string>;
type Scope = 'project' | 'user' | 'plugin' | 'builtin';
interface Place {
  readonly path: string;
  readonly scope: Scope;
  readonly within?: string;
  readonly isVetted?: boolean;
  readonly note?: string;
}
declare function placeIn({
  path,
  scope
}: Place, ...names: string[]): Place;
interface Findings {
  readonly diagnostics: Diagnostic[];
  readonly ignored: NonNullable<AgentDefinition['ignored']>[number][];
  failure?: string;
  blocked?: string;
}
declare class Field {
  readonly place: Place;
  readonly node: DataNode | undefined;
  readonly trail: readonly string[];
  constructor(place: Place, node: DataNode | undefined, findings: Findings, 
  trail?: readonly string[]);
  get exists(): boolean;
  get value(): unknown;
  get key(): string;
  get origin(): Origin;
  get failure(): string | undefined;
  get blocked(): string | undefined;
  get ignored(): Readonly<Findings['ignored']>;
  get(name: string, ...otherSpellings: string[]): Field;
  entries(): Field[];
  apart(): Field;
  rewritten(rewrite: (text: string) => string): Field;
  originOr(note: string): Origin;
  get isBlank(): boolean;
  lenient<T>(type: ValueType<T>): T | undefined;
  strict<T>(type: ValueType<T>): T | undefined;
  required<T>(type: ValueType<T>): T | undefined;
  warn(code: string, message: string): void;
  fail(code: string, message: string): void;
  block(code: string, message: string): void;
  report(diagnostic: Diagnostic): void;
  ignore(note: string): void;
  drop(code: string, message: string): void;
  dismiss(): Diagnostic[];
}
type LoadedAgent = AgentDefinition | RejectedAgent;
type AgentFields = Omit<AgentDefinition, keyof AgentIdentity>;
interface FoundAgent {
  readonly agent: LoadedAgent;
  readonly file: Field;
}
declare function slugOf(name: string): string;
declare function identify(format: string, name: string, file: Field, slug?: string): AgentIdentity;
declare function conclude(identity: AgentIdentity, file: Partial<Pick<Field, 'failure' | 'ignored' | 'blocked'>>, fields: AgentFields): LoadedAgent;
declare function readModel(field: Field): string | undefined;
declare function originsOf(file: Field, keys: readonly string[]): Record<string, Origin>;
declare function isDefinition(agent: LoadedAgent): agent is AgentDefinition;
declare function unknownKeys(file: Field, keys: FrontmatterKeys): Field[];
declare function ignoreUnknownKeys(file: Field, keys: FrontmatterKeys): void;
declare function refuseMisspeltLimits(file: Field, keys: FrontmatterKeys): void;
declare function warnOfNamesakes(found: readonly FoundAgent[]): LoadedAgent[];
declare function askInsteadOf(settings: Field): PermissionLayer;
declare function findFiles(written: string, folders: readonly string[], project: RevisedProject): Promise<string[]>;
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
interface MarkdownFile {
  readonly fields: Field;
  readonly body: string;
  readonly bodyOrigin: Origin;
}
interface ParsedDocument {
  readonly value: object;
  readonly lines?: ReadonlyMap<string, number>;
  readonly problem?: Omit<Diagnostic, 'severity' | 'path'>;
}
declare class FormatReader {
  readonly services: Services;
  readonly atStart: boolean;
  readonly environment: Environment;
  readonly used: Map<string, string>;
  constructor(services: Services, atStart?: boolean);
  get diagnostics(): Diagnostic[];
  trusts(where: Place | Field, summary: string, content?: unknown): boolean;
  noteUse(path: string, kind: string): void;
  projectFolders(): string[];
  locate(path: string): string;
  exists(path: string): boolean;
  toolFolders(name: string, personal: string): Place[];
  subfolders(folder: Place): Place[];
  scan(folder: Place, extension: string, {
    recursive
  }?: {
    recursive?: boolean | undefined;
  }): Place[];
  text(place: Place, maxBytes?: number): string | undefined;
  textFor(field: Field, place: Place, {
    optional
  }?: {
    optional?: boolean | undefined;
  }): string | undefined;
  instructions(...places: Place[]): {
    path: string;
    text: string;
  }[];
  markdown(place: Place, keys: FrontmatterKeys): Promise<MarkdownFile | undefined>;
  json(place: Place, options?: {
    readonly strict?: boolean;
    readonly maxBytes?: number;
    readonly text?: string;
  }): Promise<Field | undefined>;
  toml(place: Place): Promise<Field | undefined>;
  document(place: Place, parse: (text: string) => Promise<ParsedDocument>): Promise<Field | undefined>;
  data(place: Place, value: unknown): Field;
  builtin(fields: object, body?: string): MarkdownFile;
  field(place: Place, node?: DataNode, problems?: readonly Diagnostic[]): Field;
  tryText(place: Place, maxBytes?: number): string | UnreadableFile | undefined;
}
interface Footprint {
  places(reader: FormatReader): readonly Place[];
  readonly keys?: Readonly<Record<string, string>>;
  readonly lostLimits?: Readonly<Record<string, string>>;
  readonly unused?: Readonly<Record<string, string>>;
}
declare function warnOfDeeperAgents(reader: FormatReader, folder: Place, extension: string, read?: readonly Place[]): void;
declare function warnOfIgnoredFiles(reader: FormatReader, places: readonly Place[], reason: string): void;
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
interface FormatAgents extends Omit<LoadResult, 'diagnostics' | 'setUp'> {
  readonly setUp?: Omit<SetUp, 'format' | 'presence'>;
  readonly settings?: readonly Field[];
}
type SkillFolders = Awaited<ReturnType<SkillSource['folders']>>;
type Instructions = Awaited<ReturnType<InstructionSource['load']>>;
interface Format {
  readonly name: string;
  readonly vocabulary: Vocabulary;
  readonly agents: (reader: FormatReader) => Promise<FormatAgents>;
  readonly servers?: (reader: FormatReader) => Promise<readonly McpServer[]>;
  readonly skills?: (reader: FormatReader) => Awaitable<SkillFolders>;
  readonly instructions?: (reader: FormatReader) => Awaitable<Instructions>;
  readonly rules?: (reader: FormatReader) => Awaitable<readonly Instruction[]>;
  readonly rulesIn?: (reader: FormatReader, folder: Place) => Awaitable<readonly Instruction[]>;
  readonly prepareSkill?: (reader: FormatReader, place: Place, argument: string) => Promise<Invocation>;
  readonly offersCommands?: boolean;
  readonly hooks?: Omit<HookDialect, 'format'>;
  readonly footprint?: Footprint;
  readonly commands?: (reader: FormatReader) => Promise<readonly PromptCommand[]>;
  readonly writer?: AgentWriter;
  readonly narrower?: () => Promise<Narrower>;
}
declare function addFormat(host: Host, parts: Format): void;
declare function ignoreRules(line: string, base: string, origin: Origin, {
  writing
}?: {
  writing?: boolean | undefined;
}): PermissionRule[];
declare function readIgnoreFile(reader: FormatReader, place: Place, options?: {
  writing?: boolean;
}): PermissionLayer;
interface KeyedRule {
  readonly key: string;
  readonly pattern?: string;
  readonly decision: PermissionRule['decision'];
  readonly origin: Origin;
}
interface RuleTarget extends Pick<PermissionRule, 'tool' | 'effect'> {
  readonly argument?: string;
}
declare const RULE_TARGETS: {
  readonly bash: {
    readonly effect: 'execute';
  };
  readonly read: {
    readonly tool: 'read';
    readonly effect: 'read';
  };
  readonly edit: {
    readonly effect: 'write';
  };
  readonly list: {
    readonly tool: 'list';
  };
  readonly glob: {
    readonly tool: 'glob';
    readonly argument: 'pattern';
  };
  readonly grep: {
    readonly tool: 'grep';
    readonly argument: 'pattern';
  };
  readonly webfetch: {
    readonly tool: 'web_fetch';
  };
  readonly websearch: {
    readonly tool: 'web_search';
    readonly argument: 'query';
  };
  readonly task: {
    readonly effect: 'delegate';
  };
  readonly skill: {
    readonly tool: 'skill';
    readonly argument: 'name';
  };
};
declare const ruleAction: ValueType<"allow" | "ask" | "deny">;
declare function readKeyedRules(field: Field): KeyedRule[];
declare function rulesFor(key: string, rules: readonly KeyedRule[]): KeyedRule[];
declare function coversEverything({
  pattern
}: KeyedRule): boolean;
declare function describeRule({
  key,
  pattern,
  decision
}: KeyedRule): string;
declare function expandHome(pattern: string, home: string): string;
declare function keyedLayers(rules: readonly KeyedRule[], targets: Readonly<Record<string, RuleTarget | readonly RuleTarget[]>>, {
  projectRoot,
  home
}: Environment): PermissionLayer[];
declare function keyedMcpLayer(rules: readonly KeyedRule[]): PermissionLayer;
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
declare function readNestedInstructions(services: Services): Promise<Pick<Survey, 'instructions' | 'diagnostics'>>;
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
type FailureHint = 'busy' | 'amended' | 'no-such-model' | 'bad-key' | 'gave-up';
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
declare function addRoutes(host: Host, format: string): (routes: readonly Route[]) => void;
declare function sourceOf({
  place
}: Field, {
  environment
}: FormatReader): string;
declare function awaitingTrust(source: string): string;
declare function brokenRoute(file: Field, sign: RegExp, reader: FormatReader): string | undefined;
declare function shownAddress(address: string): string;
declare function textsIn(map: Field): Record<string, string>;
declare function readPlainRules(reader: FormatReader, ...places: readonly Place[]): Instruction[];
declare function readAgentsFile(reader: FormatReader, folder: Place): Instruction[];
interface RuleSyntax {
  readonly extension: string;
  readonly keys: FrontmatterKeys;
  appliesTo(fields: Field): readonly string[] | 'always' | undefined;
  readonly waits?: RegExp;
  readonly advice?: string;
}
declare function readRuleFolder(reader: FormatReader, folder: Place, syntax: RuleSyntax): Promise<Instruction[]>;
declare function globUnder(key: string): RegExp;
declare function readGlobs(field: Field): string[];
declare const MDC_RULES: RuleSyntax;
interface ServerSyntax {
  readonly expand?: (text: string, entry: Field) => string;
  readonly untypedUrl?: 'auto';
  readonly urlKeys?: readonly string[];
  readonly extras?: (entry: Field) => Partial<Record<'headers' | 'env', Readonly<Record<string, string>>>>;
  readonly enabled?: boolean;
}
declare function readServer(reader: FormatReader, field: Field, syntax?: ServerSyntax): McpServer;
declare function expandVariables(env: Readonly<Record<string, string | undefined>>): NonNullable<ServerSyntax['expand']>;
declare function expandEditorVariables({
  env,
  projectRoot,
  home
}: Environment): NonNullable<ServerSyntax['expand']>;
declare class ServerNames {
  constructor(services: Services);
  all(): Promise<string[]>;
  check(field: Field, name: string): Promise<void>;
}
type ToolTable = Readonly<Record<string, readonly string[]>>;
declare class ToolNames {
  readonly thirdParty: readonly string[];
  constructor(table: ToolTable, services: Services);
  get all(): string[];
  find(written: string): {
    readonly name: string;
    readonly tools: readonly string[];
  } | undefined;
  listIn(field: Field): string[] | undefined;
  partsOf(entry: string): string[];
  suggest(written: string): string;
  warnOfUnknown(field: Field, written: string): void;
  refuseSlip(field: Field, written: string): void;
  refuseAllUnknown(field: Field, entries: readonly string[]): void;
}
declare function meansAll(entry: string): boolean;
declare function grant(tools: readonly string[], origin?: Origin): ToolRule[];
declare function revoke(tools: readonly string[], origin?: Origin): ToolRule[];
declare function revokeOthers(tools: ToolSelection, services: Services, origin?: Origin): ToolRule[];
declare function closeOtherWays(off: ReadonlyMap<string, Origin>): {
  rules: ToolRule[];
  layer: PermissionRule[];
};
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
type ArgumentOf<T> = T extends unknown ? keyof T & string : never;
type Argument<Tool extends StandardTool> = ArgumentOf<StandardTools[Tool]> | {
  readonly to?: ArgumentOf<StandardTools[Tool]>;
  readonly schema?: JsonSchema;
  readonly values?: Readonly<Record<string, unknown>>;
  readonly required?: boolean;
};
interface AliasOptions<Tool extends StandardTool> {
  readonly description?: string;
  readonly defaults?: Partial<StandardTools[Tool]>;
  adjust?(input: StandardTools[Tool], native: Readonly<Record<string, unknown>>): StandardTools[Tool];
}
declare function alias<Tool extends StandardTool>(name: string, tool: Tool, nativeArguments: Readonly<Record<string, Argument<Tool>>>, options?: AliasOptions<Tool>): ToolAlias;
declare function callTo<Tool extends StandardTool>(tool: Tool, input: StandardTools[Tool]): {
  tool: Tool;
  input: unknown;
};
declare function listSchema(items: JsonSchema): JsonSchema;
declare function questionsSchema(extra?: Readonly<Record<string, JsonSchema>>): JsonSchema;
declare function schemaOf(type: 'string' | 'integer' | 'boolean', description: string): JsonSchema;
declare function defineVocabulary(given: {
  readonly aliases: readonly ToolAlias[];
  readonly keeps?: readonly StandardTool[];
  readonly mcpName?: string;
}): Vocabulary;
declare function withFrontmatter(fields: object, body: string): Promise<string>;
declare function spellingsOf(model?: string): {
  readonly size?: 'small' | 'medium' | 'large';
  readonly qualified?: string;
  readonly bare?: string;
};
declare function onlyIf<T extends string>(value: T | undefined, ...allowed: readonly string[]): T | undefined;
export {
  AgentFields,
  AliasOptions,
  Argument,
  Field,
  type Footprint,
  Format,
  FormatAgents,
  FormatReader,
  FoundAgent,
  type FrontmatterKeys,
  Instructions,
  KeyedRule,
  LoadedAgent,
  MDC_RULES,
  MarkdownFile,
  ParsedDocument,
  type Place,
  RULE_TARGETS,
  RuleSyntax,
  RuleTarget,
  type Scope,
  ServerNames,
  ServerSyntax,
  SkillFolders,
  ToolNames,
  ToolTable,
  type ValueType,
  addFormat,
  addRoutes,
  alias,
  askInsteadOf,
  awaitingTrust,
  brokenRoute,
  callTo,
  closeOtherWays,
  codeNavigation,
  conclude,
  coversEverything,
  defineVocabulary,
  describeRule,
  expandEditorVariables,
  expandHome,
  expandVariables,
  findFiles,
  globUnder,
  grant,
  identify,
  ignoreRules,
  ignoreUnknownKeys,
  isDefinition,
  keyedLayers,
  keyedMcpLayer,
  listSchema,
  meansAll,
  onlyIf,
  originsOf,
  placeIn,
  questionsSchema,
  readAgentsFile,
  readGlobs,
  readIgnoreFile,
  readKeyedRules,
  readModel,
  readNestedInstructions,
  readPlainRules,
  readRuleFolder,
  readServer,
  refuseMisspeltLimits,
  revoke,
  revokeOthers,
  ruleAction,
  rulesFor,
  schemaOf,
  shownAddress,
  slugOf,
  sourceOf,
  spellingsOf,
  textsIn,
  value_types_d_exports as types,
  unknownKeys,
  warnOfDeeperAgents,
  warnOfIgnoredFiles,
  warnOfNamesakes,
  withFrontmatter,
};
