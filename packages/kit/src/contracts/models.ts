import { defineSlot, type Provider } from '@troupejs/core';
import type { ModelSettings } from './settings.ts';

/** A way to a model service that another tool's settings lay down. It is plain data, and may hold secrets. */
export interface Route {
  /** The provider that it changes or, with `protocol`, adds. */
  readonly provider: string;
  readonly protocol?: string;
  /** The provider whose requests this one takes instead, as a cloud takes a vendor's. */
  readonly replaces?: string;
  /** Where it is written, for messages. */
  readonly source: string;
  /** It decides where prompts go, so nothing may be sent round it. */
  readonly isGateway?: boolean;
  /** Its format's own agents send every model name there, whatever it looks like. */
  readonly takesAnyName?: boolean;
  /** Why it cannot be used, such as a want of trust, with the next step. */
  readonly problem?: string;
  /** Variables that beat the shell's. */
  readonly env?: Readonly<Record<string, string>>;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly apiKeyEnv?: string;
  /** A shell command that prints a key, where it is written, and how long that key lasts. */
  readonly keyHelper?: { readonly command: string; readonly source: string; readonly lifetimeMs: number };
  readonly headers?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string>>;
  /** By the name that agents use. `id` is what is sent, when that differs. */
  readonly models?: Readonly<Record<string, ModelSettings & { readonly id?: string }>>;
  readonly defaultModel?: string;
}

export interface RouteSource {
  readonly format: string;
  /** As of the last time that the agents were loaded. */
  current(): readonly Route[];
}

/** Makes a provider of a route that speaks its protocol. */
export interface RouteOpener {
  readonly protocol: string;
  open(route: Route): Provider;
}

/** The providers that are in force, once the routes are applied. */
export interface Providers {
  /** In order of preference. One that replaces another is there under both names. */
  readonly byName: ReadonlyMap<string, Provider>;
  /** Gateways in a known provider's place. One that is not ready stops a run, instead of being passed over. */
  readonly binding: ReadonlySet<Provider>;
  /** Where the format's own settings send every model. */
  readonly own?: Provider;
}

export interface ProviderDirectory {
  /** For an agent of `format`, whose routes come before those of other formats. */
  providers(format?: string): Providers;
}

/**
 * What else is known of a failed request.
 * - `busy`: the service is overloaded or briefly out of reach, which is worth minutes of waiting.
 * - `amended`: the next attempt leaves out what was refused, so it is no repeat.
 * - `no-such-model`: the service does not have this id.
 * - `bad-key`: the service refused the key.
 * - `gave-up`: the retries ran out.
 */
export type FailureHint = 'busy' | 'amended' | 'no-such-model' | 'bad-key' | 'gave-up';

export const routeSourceSlot = defineSlot<RouteSource>('routeSource');
export const routeOpenerSlot = defineSlot<RouteOpener>('routeOpener');
export const providerDirectorySlot = defineSlot<ProviderDirectory>('providerDirectory');

declare module '@troupejs/core' {
  interface Provider {
    /** Which `RouteOpener` applies a route to it. */
    readonly protocol?: string;
    /**
     * Who answers. `moved`: a known service, at an address that the user changed. `gateway`: one that somebody set up,
     * with ids of its own. Omitted: `vendor`.
     */
    readonly standing?: 'vendor' | 'moved' | 'gateway' | 'local';
    /** It is never picked for a size or a bare id, unless it is the user's provider. */
    readonly onlyByName?: boolean;
    /** The model to use when nobody names one. Omitted: its medium one. */
    defaultModel?(): string | undefined;
    /** Whether the user's settings name this id as one of its own. Such an id is never respelt or replaced. */
    owns?(id: string): boolean;
    /** Whether this id is known to be no longer served. */
    hasRetired?(id: string): boolean;
    /** The models that it is known to serve, by id. */
    models?(): Readonly<Record<string, ModelSettings>>;
  }

  interface Model {
    /** Set when this runs in place of the model that an agent names, with a sentence that tells the user why. */
    readonly insteadOf?: { readonly name: string; readonly notice: string };
    /** What may run in its place, now that the service has said that it has no such model. */
    readonly replace?: () => Model | undefined;
  }

  interface ModelError {
    hint?: FailureHint;
  }

  interface ToolResult {
    /** It reports on work that is still going on, so asking again is waiting, and no repetition. */
    readonly isWaiting?: boolean;
  }

  interface AgentDefinition {
    /** What an alias means to this agent, as `PROVIDER/ID`. It holds only where the alias lands on that provider. */
    readonly pinnedModels?: Readonly<Record<string, string>>;
  }

  interface Settings {
    /** `false`: an agent whose model cannot be served fails, instead of running on the nearest size. */
    readonly modelFallback?: boolean;
  }

  interface RunOptions {
    /** Takes over, for the rest of a run, when the retries of a request run out. */
    readonly fallbackModel?: string;
  }

  interface Receipt {
    /** The model that was asked for, when `model` ran in its place. */
    readonly requestedModel?: string;
  }
}
