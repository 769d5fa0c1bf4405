import { JSONObject, LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3ProviderTool, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { Environment, ModelError, ModelReply, ModelRequest, Plugin } from "@troupejs/core";
import { ModelSettings, ProviderSettings, WebSearchQuery } from "../contracts/index.ts";
import { ModelSize } from "../models/index.ts";
type JsonObject = JSONObject;
type CallOptions = LanguageModelV3CallOptions;
type PromptMessage = CallOptions['prompt'][number];
type StreamPart = LanguageModelV3StreamPart;
type Rates = NonNullable<ModelSettings['price']>;
type Price = Rates & {
  readonly tiers?: readonly (Rates & {
    readonly above: number;
  })[];
  readonly long?: {
    readonly above: number;
    readonly input: number;
    readonly output: number;
  };
};
interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}
interface ModelFacts extends ModelSettings {
  readonly price?: Price;
  readonly reasoning?: string;
  readonly outputLimit?: number;
  readonly images?: boolean;
  readonly largestImage?: {
    readonly side: number;
    readonly bytes: number;
  };
  readonly wantsReasoningBack?: boolean;
}
interface Endpoint {
  readonly name: string;
  readonly baseUrl?: string;
  readonly baseUrlVariable?: string;
  address?(env: Environment['env']): string | undefined;
  missing?(env: Environment['env'], given: {
    readonly hasAddress: boolean;
    readonly hasKey: boolean;
  }): string | undefined;
  readonly keyVariables?: readonly string[];
  readonly tokenVariable?: string;
  readonly headersVariable?: string;
  readonly keyIsOnlyForVendor?: boolean;
  readonly credentialAdvice?: string;
  readonly modelAdvice?: string;
  readonly like?: string;
  readonly catalogues?: readonly string[];
  readonly models?: Readonly<Record<string, ModelFacts>>;
  readonly modelVariables?: Readonly<Record<string, string>>;
  readonly retired?: RegExp;
  readonly isLocal?: boolean;
  readonly onlyByName?: boolean;
  readonly sizes?: Readonly<Record<ModelSize, string>>;
  recognise?(this: void, name: string): string | undefined;
  localise?(id: string, env: Environment['env']): string;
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
  readonly token?: string;
  readonly env: Environment['env'];
  readonly switches: Readonly<Record<string, unknown>>;
  readonly facts: ModelFacts;
  readonly effort: string | undefined;
  readonly options: CallOptions;
  refused(feature: string): boolean;
  readonly warn: (message: string) => void;
  readonly keepSecret: (value: string) => void;
  passOn(changes?: Partial<Call>): Promise<AnyExchange>;
}
interface Outgoing {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}
interface DirectModel {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: readonly Uint8Array[];
  read(event: object): Iterable<StreamPart>;
  end?(): Iterable<StreamPart>;
}
interface Exchange<Model = LanguageModelV3> {
  readonly model: Model;
  readonly options?: Partial<CallOptions>;
  readonly extraBody?: Readonly<Record<string, unknown>>;
  readonly optional?: Readonly<Record<string, RegExp | undefined>>;
  outgoing?(this: void, request: Outgoing): Outgoing | Promise<Outgoing>;
  unframe?(this: void, piece: Uint8Array): string;
  watch?(this: void, event: object): 'skip' | 'last' | undefined;
  counted?(this: void): Tokens | undefined;
  finish?(reply: ModelReply, reason: string | undefined): ModelReply;
}
type AnyExchange = Exchange<LanguageModelV3 | DirectModel>;
interface Protocol {
  readonly name: string;
  readonly endpoints: readonly Endpoint[];
  readonly brings?: readonly Plugin[];
  adopts?(name: string, entry: ProviderSettings): boolean;
  readonly models?: Readonly<Record<string, ModelFacts>>;
  readonly imagesInResults?: boolean;
  readonly reservedOptions?: readonly string[];
  searchTool?(query: WebSearchQuery): Pick<LanguageModelV3ProviderTool, 'id' | 'args'>;
  connect(call: Call): Promise<AnyExchange>;
}
declare function catalogueOf(service: string): Readonly<Record<string, ModelFacts>>;
declare function cataloguedEndpoint(name: string, more?: Partial<Endpoint>): Endpoint;
declare function firstSet(env: Environment['env'], ...names: string[]): string | undefined;
declare function isSwitchedOn(value?: string): boolean;
declare function noCredentials(cloud: string, cause: unknown, advice: string): ModelError;
declare function unpackForCloud({
  headers,
  body
}: Outgoing): Pick<Outgoing, 'headers'> & {
  fields: Record<string, unknown>;
  betas: string[];
};
declare function usd([input, output, cacheRead, cacheWrite]: readonly [number, number, number?, number?], long?: Price['long']): ModelFacts;
declare function providerPlugin(protocol: Protocol): Plugin;
export {
  AnyExchange,
  Call,
  CallOptions,
  DirectModel,
  Endpoint,
  Exchange,
  JsonObject,
  ModelFacts,
  Outgoing,
  Price,
  PromptMessage,
  Protocol,
  StreamPart,
  Tokens,
  catalogueOf,
  cataloguedEndpoint,
  firstSet,
  isSwitchedOn,
  noCredentials,
  providerPlugin,
  unpackForCloud,
  usd,
};
