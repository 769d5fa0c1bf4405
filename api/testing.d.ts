import { Script, Script as Script$1, ScriptedCall, ScriptedReply, ScriptedReply as ScriptedReply$1 } from "@troupejs/provider-script";
import { AgentDefinition, Awaitable, Conversation, ModelRequest, Plugin, PluginUse, Provision, Receipt, RunEvent, RunRequest, Runtime, Settings, Tool } from "@troupejs/core";
import { Limits, ProviderSettings, User } from "@troupejs/kit/contracts";
import { IncomingHttpHeaders, RequestListener } from "node:http";
declare function call(name: string, input?: unknown): ScriptedReply$1;
declare function testAgent(name?: string, fields?: Partial<AgentDefinition>): AgentDefinition;
declare function testPlugin(name: string, setup: Provision): Plugin;
declare const allowEverything: Plugin<unknown>;
type Files = Readonly<Record<string, string | Uint8Array | object>>;
interface Workspace {
  readonly root: string;
  readonly cwd: string;
  readonly home: string;
  path(path: string): string;
  write(files: Files): void;
  read(path: string): string;
  exists(path: string): boolean;
}
declare function onCleanUp(release: () => Awaitable<void>): void;
declare function cleanUp(): Promise<void>;
declare function createWorkspace(files?: Files): Workspace;
interface HarnessOptions {
  readonly plugins: readonly PluginUse[];
  readonly files?: Files;
  readonly workspace?: Workspace;
  readonly cwd?: string;
  readonly script?: Script$1;
  readonly agents?: readonly AgentDefinition[];
  readonly settings?: Settings;
  readonly env?: Readonly<Record<string, string>>;
  readonly trusted?: boolean;
  readonly user?: User;
}
interface RunRecord {
  readonly receipt: Receipt;
  readonly events: readonly RunEvent[];
  readonly results: readonly {
    readonly name: string;
    readonly text: string;
    readonly isError: boolean;
  }[];
  readonly notices: readonly string[];
}
interface Harness {
  readonly runtime: Runtime;
  readonly workspace: Workspace;
  readonly conversation: Conversation;
  readonly requests: readonly ModelRequest[];
  readonly run: (request?: Partial<RunRequest>) => Promise<RunRecord>;
}
declare function createHarness(options: HarnessOptions): Harness;
declare function record(conversation: Conversation, request?: Partial<RunRequest>): Promise<RunRecord>;
interface ToolExample extends Pick<HarnessOptions, 'files' | 'env' | 'settings' | 'trusted' | 'user'> {
  readonly plugins: readonly PluginUse[];
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly slowInput?: Readonly<Record<string, unknown>>;
  readonly comesUpon?: {
    readonly path: string;
    readonly text: string;
  };
}
interface ToolCheck {
  readonly name: string;
  readonly run: () => Promise<void>;
}
declare function toolConformance(example: ToolExample): ToolCheck[];
interface LoaderExample {
  readonly plugins: readonly PluginUse[];
  readonly format: string;
  readonly path: (name: string) => string;
  readonly reader: (name: string) => string;
  readonly writer: (name: string) => string;
  readonly broken: (name: string) => string;
}
declare function loaderConformance(example: LoaderExample): ToolCheck[];
interface MockCall {
  readonly name: string;
  readonly input: object | string;
}
interface MockReply {
  readonly reasoning?: string;
  readonly text?: string;
  readonly calls?: readonly MockCall[];
  readonly stop?: 'length' | 'refusal';
  readonly fault?: 'cut' | 'reset' | 'error' | 'stall' | 'keep-alive' | 'fragments';
}
type FailureKind = 'bad-key' | 'unknown-model' | 'rate-limit' | 'overloaded' | 'quota' | 'overflow';
interface HttpAnswer {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: object | string;
}
type MockTurn = MockReply | FailureKind | HttpAnswer | {
  readonly events: readonly object[];
};
interface ReceivedRequest<Body = Readonly<Record<string, unknown>>> {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}
interface Wire<Body = never> {
  readonly basePath: string;
  readonly path: RegExp;
  keyOf(headers: IncomingHttpHeaders): unknown;
  check(request: ReceivedRequest<Body>): void;
  stream(reply: MockReply, request: ReceivedRequest<Body>): {
    readonly opening: object[];
    readonly ending: object[];
  };
  frame?(event: object): Uint8Array;
  failure(kind: FailureKind | 'invalid', message: string): HttpAnswer & {
    readonly body: object;
  };
}
declare const MOCK_USAGE: {
  readonly input: 1000;
  readonly cached: 600;
  readonly output: 50;
};
interface Body$5 {
  readonly tools?: readonly {
    readonly function: {
      readonly name: string;
      readonly parameters: object;
    };
  }[];
  readonly tool_choice?: unknown;
  readonly stream_options?: {
    readonly include_usage?: boolean;
  };
  readonly messages: readonly {
    readonly role: string;
    readonly content: unknown;
    readonly reasoning?: string;
    readonly reasoning_content?: string;
    readonly tool_call_id?: string;
    readonly tool_calls?: readonly {
      readonly id: string;
      readonly function: {
        readonly arguments: string;
      };
    }[];
  }[];
}
declare function chatWire(field?: 'reasoning' | 'reasoning_content'): Wire<Body$5>;
interface Body$4 {
  readonly reasoning_effort?: string;
  readonly messages: readonly {
    readonly role: string;
    readonly reasoning_content?: string;
    readonly reasoning_details?: readonly {
      readonly text?: string;
      readonly signature?: string;
    }[];
    readonly tool_call_id?: string;
  }[];
}
declare function deepSeekWire(): Wire<Body$4>;
declare function openRouterWire(): Wire<Body$4>;
type Body$3 = Readonly<Record<string, unknown>>;
declare function bedrockWire(): Wire<Body$3>;
declare function awsFrame(headers: Readonly<Record<string, string>>, payload: object): Buffer;
declare function vertexClaudeWire(): Wire<Body$3>;
declare function vertexGeminiWire(): Wire<Body$3>;
declare function azureWire(): Wire<Body$3>;
interface Part {
  readonly thoughtSignature?: string;
  readonly functionCall?: {
    readonly name: string;
  };
  readonly functionResponse?: {
    readonly name: string;
    readonly response: unknown;
  };
}
interface Body$2 {
  readonly contents: readonly {
    readonly role: string;
    readonly parts: readonly Part[];
  }[];
  readonly tools?: readonly {
    readonly functionDeclarations?: readonly {
      readonly name: string;
      readonly parametersJsonSchema?: object;
    }[];
  }[];
  readonly generationConfig?: {
    readonly thinkingConfig?: object;
  };
}
declare function geminiWire(): Wire<Body$2>;
interface Block {
  readonly type: string;
  readonly text?: string;
  readonly thinking?: string;
  readonly signature?: string;
  readonly id?: string;
  readonly tool_use_id?: string;
  readonly content?: string | readonly Block[];
}
interface Body$1 {
  readonly model: string;
  readonly max_tokens?: number;
  readonly system?: unknown;
  readonly tools?: readonly {
    readonly name: string;
    readonly type?: string;
    readonly input_schema?: object;
  }[];
  readonly messages: readonly {
    readonly role: string;
    readonly content: readonly Block[];
  }[];
  readonly thinking?: {
    readonly type: string;
    readonly budget_tokens?: number;
  };
  readonly output_config?: {
    readonly effort?: string;
  };
}
declare function messagesWire(): Wire<Body$1>;
interface Item {
  readonly type?: string;
  readonly role?: string;
  readonly id?: string;
  readonly call_id?: string;
  readonly encrypted_content?: string;
}
interface Body {
  readonly model: string;
  readonly store?: boolean;
  readonly include?: readonly string[];
  readonly prompt_cache_key?: string;
  readonly reasoning?: {
    readonly effort?: string;
  };
  readonly tools?: readonly {
    readonly type: string;
    readonly name: string;
    readonly parameters?: object;
    readonly strict?: boolean;
  }[];
  readonly input: readonly Item[];
}
declare function responsesWire(): Wire<Body>;
declare const MOCK_KEY = "made-up-key-0123456789";
interface ModelServer {
  readonly url: string;
  readonly requests: readonly ReceivedRequest[];
  readonly refusals: readonly string[];
}
declare function listen(listener: RequestListener): Promise<string>;
declare function startModelServer(wire: Wire, turns: readonly MockTurn[], {
  key
}?: {
  readonly key?: string | null;
}): Promise<ModelServer>;
interface ProviderExample {
  readonly plugin: PluginUse;
  readonly model: string;
  readonly wire: () => Wire;
}
interface ProviderHarnessOptions extends Pick<HarnessOptions, 'env'> {
  readonly provider?: ProviderSettings;
  readonly limits?: Partial<Limits>;
  readonly agent?: Partial<AgentDefinition>;
  readonly tools?: readonly Tool[];
}
interface ProviderHarness extends Harness {
  readonly server: ModelServer;
  readonly notes: readonly unknown[];
}
declare function createProviderHarness({
  plugin,
  model,
  wire
}: ProviderExample, turns: readonly MockTurn[], {
  provider,
  limits,
  agent,
  tools,
  env
}?: ProviderHarnessOptions): Promise<ProviderHarness>;
declare function providerConformance(example: ProviderExample): {
  readonly name: string;
  readonly run: () => Promise<void>;
}[];
export {
  type FailureKind,
  Files,
  Harness,
  HarnessOptions,
  type HttpAnswer,
  LoaderExample,
  MOCK_KEY,
  MOCK_USAGE,
  type MockCall,
  type MockReply,
  type MockTurn,
  type ModelServer,
  type ProviderExample,
  type ProviderHarness,
  type ProviderHarnessOptions,
  type ReceivedRequest,
  RunRecord,
  type Script,
  type ScriptedCall,
  type ScriptedReply,
  ToolCheck,
  ToolExample,
  type Wire,
  Workspace,
  allowEverything,
  awsFrame,
  azureWire,
  bedrockWire,
  call,
  chatWire,
  cleanUp,
  createHarness,
  createProviderHarness,
  createWorkspace,
  deepSeekWire,
  geminiWire,
  listen,
  loaderConformance,
  messagesWire,
  onCleanUp,
  openRouterWire,
  providerConformance,
  record,
  responsesWire,
  startModelServer,
  testAgent,
  testPlugin,
  toolConformance,
  vertexClaudeWire,
  vertexGeminiWire,
};
