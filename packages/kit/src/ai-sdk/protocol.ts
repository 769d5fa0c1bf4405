import type {
  JSONObject,
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3ProviderTool,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import type { Environment, ModelReply, ModelRequest, Plugin } from '@troupejs/core';
import type { ModelSettings, ProviderSettings, WebSearchQuery } from '../contracts/index.ts';
import type { ModelSize } from '../models/index.ts';

export type JsonObject = JSONObject;
export type CallOptions = LanguageModelV3CallOptions;
export type PromptMessage = CallOptions['prompt'][number];
export type StreamPart = LanguageModelV3StreamPart;

type Rates = NonNullable<ModelSettings['price']>;

export type Price = Rates & {
  /** In rising order. The whole of a request whose prompt has more tokens than `above` is charged at those rates. */
  readonly tiers?: readonly (Rates & { readonly above: number })[];
  /** A prompt of more tokens than `above` multiplies the prices of the whole request. */
  readonly long?: { readonly above: number; readonly input: number; readonly output: number };
};

/** `input` is the whole prompt, of which the cache's two counts are a part. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

export interface ModelFacts extends ModelSettings {
  readonly price?: Price;
  /** How the model is asked to reason, in a word that only its protocol reads. */
  readonly reasoning?: string;
  /** The most tokens that it can write in one reply. Unlike `maxOutput`, it is sent only where a cap is required. */
  readonly outputLimit?: number;
  /** `false`: it takes no images. */
  readonly images?: boolean;
  /** The largest image that it takes: the pixels of a side, and the length in base64. */
  readonly largestImage?: { readonly side: number; readonly bytes: number };
  /** It refuses an assistant turn that lacks the field for reasoning. */
  readonly wantsReasoningBack?: boolean;
}

/** A service that a plugin knows without any configuration. */
export interface Endpoint {
  /** The `PROVIDER` of `PROVIDER/ID`. */
  readonly name: string;
  /** Omitted: the SDK's own. */
  readonly baseUrl?: string;
  readonly baseUrlVariable?: string;
  /** In place of `baseUrl`, for an address that depends on a region or an account. */
  address?(env: Environment['env']): string | undefined;
  /** What the user must still set, such as a region. Less is needed once they have given an address or a key. */
  missing?(
    env: Environment['env'],
    given: { readonly hasAddress: boolean; readonly hasKey: boolean },
  ): string | undefined;
  /** The first that is set holds the key. Omitted: it needs none. */
  readonly keyVariables?: readonly string[];
  /** Holds a bearer token, which is sent beside the key or in its place. */
  readonly tokenVariable?: string;
  /** Holds more headers, one `Name: value` a line. */
  readonly headersVariable?: string;
  /** At an address that the user has changed, it needs no key. */
  readonly keyIsOnlyForVendor?: boolean;
  /** Set when it finds credentials of its own without a key. It says how the user provides them. */
  readonly credentialAdvice?: string;
  /** What to check when it says that it has no such model. */
  readonly modelAdvice?: string;
  /** The protocol that it passes on. Its sizes, ids and catalogue are that vendor's, unless given here. */
  readonly like?: string;
  /** The catalogues that know its models, the most exact first. */
  readonly catalogues?: readonly string[];
  /** As on the protocol, for this endpoint alone. */
  readonly models?: Readonly<Record<string, ModelFacts>>;
  /** By size, alias or `default`: the variable that puts another id in its place. */
  readonly modelVariables?: Readonly<Record<string, string>>;
  /** Ids that it is known to serve no longer. */
  readonly retired?: RegExp;
  /** It runs on the user's own machines, so nothing remote ever stands in for it. */
  readonly isLocal?: boolean;
  /** It is used only where somebody names it. */
  readonly onlyByName?: boolean;
  /** Omitted: every size means the model that the user chose. */
  readonly sizes?: Readonly<Record<ModelSize, string>>;
  /** Its id for a bare name that is recognisably one of its own. Asked before `sizes`. */
  recognise?(this: void, name: string): string | undefined;
  /** Its own spelling of an id that `sizes` or `recognise` gave. */
  localise?(id: string, env: Environment['env']): string;
  /** Its replies state their own cost. */
  readonly reportsCost?: boolean;
}

/** One request, about to be sent. */
export interface Call {
  readonly request: ModelRequest;
  readonly id: string;
  /** What the factory of an AI SDK provider takes. With no key, `apiKey` is empty, so that the SDK looks for none. */
  readonly connection: {
    readonly apiKey: string;
    readonly baseURL: string | undefined;
    readonly headers: Record<string, string>;
    readonly fetch: typeof fetch;
  };
  /** The variable that the key came from. */
  readonly keyVariable: string | undefined;
  /** A bearer token, from the endpoint's `tokenVariable` or from a key helper. */
  readonly token?: string;
  /** The shell's variables, under those of the route in use. */
  readonly env: Environment['env'];
  /** The user's `options` for this provider. */
  readonly switches: Readonly<Record<string, unknown>>;
  readonly facts: ModelFacts;
  /** One of `facts.efforts`, or `undefined` for the model's own default. */
  readonly effort: string | undefined;
  /** The request in the SDK's terms, with the agent's model options under the protocol's name. */
  readonly options: CallOptions;
  /** Whether the service has turned down one of the `optional` features in this conversation. */
  refused(feature: string): boolean;
  /** Tells the user, once. */
  readonly warn: (message: string) => void;
  /** Has a credential that the protocol found by itself masked from now on. */
  readonly keepSecret: (value: string) => void;
  /** Hands the call, with changes, to the protocol that the endpoint is `like`. */
  passOn(changes?: Partial<Call>): Promise<AnyExchange>;
}

/** An HTTP request, with its headers' names in lower case. */
export interface Outgoing {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

/** One request that a protocol writes and reads by itself, where the SDK would cost too much of a turn. */
export interface DirectModel {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** JSON, in pieces. */
  readonly body: readonly Uint8Array[];
  /** Turns one server-sent event into the SDK's parts. */
  read(event: object): Iterable<StreamPart>;
  /** The parts that are known only when the stream has ended. */
  end?(): Iterable<StreamPart>;
}

/** How a protocol carries out one call. Only `model` is required. */
export interface Exchange<Model = LanguageModelV3> {
  /** `options` and `extraBody` are only for a model of the SDK. */
  readonly model: Model;
  /** Replace those of the call. */
  readonly options?: Partial<CallOptions>;
  /** Top-level fields of the JSON body that the SDK does not write. */
  readonly extraBody?: Readonly<Record<string, unknown>>;
  /**
   * What this request can do without, each with the error that says it must. The retry then leaves it out.
   * The adapter itself leaves out `replay`: the reasoning and signatures of earlier turns.
   */
  readonly optional?: Readonly<Record<string, RegExp | undefined>>;
  /** Has the last word on the request, to sign it or to put it in a cloud's own envelope. */
  outgoing?(this: void, request: Outgoing): Outgoing | Promise<Outgoing>;
  /** Turns each piece of a stream that is framed in another way into server-sent events. */
  unframe?(this: void, piece: Uint8Array): string;
  /** Sees each server-sent event before the SDK does, and may change it. `last` marks the terminal one. */
  watch?(this: void, event: object): 'skip' | 'last' | undefined;
  /** The tokens that the service has reported so far, so that a stream which is cut is still paid for. */
  counted?(this: void): Tokens | undefined;
  /** Amends the reply, or throws a `ModelError`. `reason` is the service's own word for why it stopped. */
  finish?(reply: ModelReply, reason: string | undefined): ModelReply;
}

export type AnyExchange = Exchange<LanguageModelV3 | DirectModel>;

/** All that sets one AI SDK provider apart. */
export interface Protocol {
  /** What an entry under `providers` gives as its `protocol`, and the SDK's key for provider options. */
  readonly name: string;
  readonly endpoints: readonly Endpoint[];
  /** The plugins of the protocols that its endpoints are `like`. */
  readonly brings?: readonly Plugin[];
  /** Whether it also serves an entry of this name that gives no `protocol`. */
  adopts?(name: string, entry: ProviderSettings): boolean;
  /** By id, with wildcards, for what no catalogue says. Every entry that fits applies, and a later one wins. */
  readonly models?: Readonly<Record<string, ModelFacts>>;
  /** A tool's result may hold images. Otherwise they follow it in a user message. */
  readonly imagesInResults?: boolean;
  /** Model options that no agent file may set, since they would get it tools or a model behind the user's back. */
  readonly reservedOptions?: readonly string[];
  /** The service's own search tool, which its built-in endpoints then offer as a `WebSearch`. */
  searchTool?(query: WebSearchQuery): Pick<LanguageModelV3ProviderTool, 'id' | 'args'>;
  /** Load the SDK here, with `import()`. */
  connect(call: Call): Promise<AnyExchange>;
}
