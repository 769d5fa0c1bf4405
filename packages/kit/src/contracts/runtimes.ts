import { defineSlot, type Environment, type PluginUse, type Runtime } from '@troupejs/core';

export interface OtherRuntime {
  /** A copy or another revision of this project. */
  readonly projectRoot: string;
  readonly env: Environment['env'];
  /** Besides those of this runtime. */
  readonly plugins?: readonly PluginUse[];
  /** The names of plugins that every runner has, and that are of no use there. */
  readonly without?: readonly string[];
  /**
   * `same`: what the user approved for this project holds there too.
   * `preview`: everything is read as if it were trusted, except what `actsAtOnce`, and all of it is `held` to be shown.
   * A preview must start no run.
   */
  readonly trust: 'same' | 'preview';
}

/** Makes a runtime with this one's plugins for another folder. Close it when done. */
export const runtimeFactorySlot = defineSlot<(options: OtherRuntime) => Promise<Runtime>>('runtimeFactory');

/** The files that a runtime was made from. A runtime itself never changes. */
export interface Configuration {
  /** Sets `model` in the user's file, leaves the rest of it as it was, and gives its path. */
  saveModel(model: string): Promise<string>;
}

export const configurationSlot = defineSlot<Configuration>('configuration');

/**
 * Makes the runtime that this command line would have in a folder, with that project's configuration, plugins and
 * trust as they are now. `flags` are the command's own. Close it when done.
 */
export const projectOpenerSlot =
  defineSlot<(cwd: string, flags: Readonly<Record<string, unknown>>) => Promise<Runtime>>('projectOpener');
