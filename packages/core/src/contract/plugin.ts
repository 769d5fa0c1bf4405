import type { Loader, Refiner } from './agent.ts';
import type { Middleware } from './middleware.ts';
import type { Provider } from './model.ts';
import type { ModelChooser } from './run.ts';
import type { Approver, Gate, JsonSchema, Tool, ToolSource } from './tool.ts';

export const API_VERSION = 1;

/** A place that plugins fill. The token is global, so two copies of a package still mean the same slot. */
export interface Slot<T> {
  readonly name: string;
  readonly token: symbol;
  /** Never set: it only carries the type. */
  readonly holds?: T;
}

export function defineSlot<T>(name: string): Slot<T> {
  return { name, token: Symbol.for(`troupe.slot.${name}`) };
}

export const slots = {
  loader: defineSlot<Loader>('loader'),
  refiner: defineSlot<Refiner>('refiner'),
  tool: defineSlot<Tool>('tool'),
  toolSource: defineSlot<ToolSource>('toolSource'),
  provider: defineSlot<Provider>('provider'),
  modelChooser: defineSlot<ModelChooser>('modelChooser'),
  gate: defineSlot<Gate>('gate'),
  approver: defineSlot<Approver>('approver'),
  middleware: defineSlot<Middleware>('middleware'),
} as const;

/** The merged configuration. Plugins add the keys that they read by augmenting this interface. */
export interface Settings {
  readonly agent?: string;
  readonly model?: string;
  /** The alias table. A key may hold wildcards. */
  readonly models?: Readonly<Record<string, string>>;
}

/** All that Troupe knows of the machine. Plugins read this, never `process`. */
export interface Environment {
  readonly cwd: string;
  /** The root of the repository that holds `cwd`, or else `cwd`. */
  readonly projectRoot: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly settings: Settings;
}

export interface Services {
  readonly environment: Environment;
  /** Everything in a slot, in the order added. */
  all<T>(slot: Slot<T>): readonly T[];
  /** The last one added, for a slot that one plugin fills. */
  find<T>(slot: Slot<T>): T | undefined;
  /** `find`, but an empty slot throws. */
  get<T>(slot: Slot<T>): T;
}

export interface Host {
  readonly environment: Environment;
  /** The core's slots, so that a plugin in plain JavaScript need import nothing. */
  readonly slots: typeof slots;
  /** The factory runs once, when the slot is first read. */
  add<T>(slot: Slot<T>, factory: (services: Services) => T): void;
}

/** Adds to the slots of one conversation. */
export type Provision = (host: Host) => void;

/** A plugin, or a plugin with its options. With `false` for those, it is not set up even if another brings it. */
export type PluginUse = Plugin | readonly [Plugin, unknown];

export interface Plugin<Options = unknown> {
  readonly name: string;
  readonly apiVersion: number;
  /** The schema that the user's options must fit. */
  readonly options?: JsonSchema;
  /** Plugins that it relies on. Each is set up too, once, unless it is listed itself. */
  readonly brings?: readonly PluginUse[];
  /** Synchronous, and does no I/O. Load heavy code where it is first used. */
  setup(host: Host, options: Options): void;
}
