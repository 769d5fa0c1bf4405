import { JSONObject, LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3ProviderTool } from "@ai-sdk/provider";
import { Environment, ModelReply, ModelRequest, Plugin } from "@troupejs/core";
import { ModelSettings, ProviderSettings, WebSearchQuery } from "../contracts/index.ts";
import { ModelSize } from "../models/index.ts";
type JsonObject = JSONObject;
type CallOptions = LanguageModelV3CallOptions;
type PromptMessage = CallOptions['prompt'][number];
type Price = NonNullable<ModelSettings['price']> & {
  readonly long?: {
    readonly above: number;
    readonly input: number;
    readonly output: number;
  };
};
interface ModelFacts extends ModelSettings {
  readonly price?: Price;
  readonly reasoning?: string;
}
interface Endpoint {
  readonly name: string;
  readonly baseUrl?: string;
  readonly baseUrlVariable?: string;
  readonly keyVariables?: readonly string[];
  readonly sizes?: Readonly<Record<ModelSize, string>>;
  recognise?(name: string): string | undefined;
  readonly reportsCost?: boolean;
}
interface Call {
  readonly request: ModelRequest;
  readonly id: string;
  readonly connection: {
    readonly apiKey: string;
    readonly baseURL: string | undefined;
    readonly headers: Record<string, string>;
    readonly fetch: typeof fetch;
  };
  readonly keyVariable: string | undefined;
  readonly env: Environment['env'];
  readonly switches: Readonly<Record<string, unknown>>;
  readonly facts: ModelFacts;
  readonly effort: string | undefined;
  readonly options: CallOptions;
  refused(feature: string): boolean;
  readonly warn: (message: string) => void;
}
interface Exchange {
  readonly model: LanguageModelV3;
  readonly options?: Partial<CallOptions>;
  readonly extraBody?: Readonly<Record<string, unknown>>;
  readonly optional?: Readonly<Record<string, RegExp | undefined>>;
  watch?(event: object): 'skip' | 'last' | undefined;
  finish?(reply: ModelReply, reason: string | undefined): ModelReply;
}
interface Protocol {
  readonly name: string;
  readonly endpoints: readonly Endpoint[];
  adopts?(name: string, entry: ProviderSettings): boolean;
  readonly models?: Readonly<Record<string, ModelFacts>>;
  readonly imagesInResults?: boolean;
  readonly reservedOptions?: readonly string[];
  searchTool?(query: WebSearchQuery): Pick<LanguageModelV3ProviderTool, 'id' | 'args'>;
  connect(call: Call): Promise<Exchange>;
}
declare function usd([input, output, cacheRead, cacheWrite]: readonly [number, number, number?, number?], long?: Price['long']): ModelFacts;
declare function providerPlugin(protocol: Protocol): Plugin;
export {
  Call,
  CallOptions,
  Endpoint,
  Exchange,
  JsonObject,
  ModelFacts,
  Price,
  PromptMessage,
  Protocol,
  providerPlugin,
  usd,
};
