import { slots, type AgentDefinition, type Model, type RunOptions, type Runtime } from '@troupejs/core';
import type { PermissionMode } from '@troupejs/kit/contracts';
import { asItRuns } from '@troupejs/kit/powers';

/** What the user has chosen for the next message of one conversation. */
export class Choices {
  /** The agent that was last chosen by name, around which Shift+Tab goes. */
  home: AgentDefinition;
  /** Nothing may be changed until a plan is approved. */
  isPlanning = false;
  /** Unlike the flag, the picker overrides only the agent that it was used on. */
  picked: { readonly model: string; readonly agent: string } | undefined;

  constructor(
    private readonly runtime: Runtime,
    public agent: AgentDefinition,
    public options: RunOptions,
  ) {
    this.home = agent;
  }

  get forRun(): RunOptions {
    return { ...this.options, agent: this.agent.id, model: this.modelName };
  }

  /** Throws when no provider is ready to serve it. */
  get model(): Model {
    return this.runtime.get(slots.modelChooser).forAgent(asItRuns(this.agent), this.forRun);
  }

  setMode(mode: PermissionMode): void {
    this.options = { ...this.options, permissions: { ...this.options.permissions, mode } };
  }

  /** Without a model, each agent has its own again. */
  pickModel(model: string | undefined): void {
    this.picked = model === undefined ? undefined : { model, agent: this.agent.id };
    this.options = { ...this.options, model: undefined };
  }

  private get modelName(): string | undefined {
    const { picked, agent, options } = this;
    const { model: own = 'inherit' } = asItRuns(agent);
    if (!picked || own === 'inherit' || picked.agent === agent.id || options.onlyModel) {
      return picked?.model ?? options.model;
    }
    // A size or an alias means a model of the picked one's provider. Otherwise the run chooses, and says what is wrong.
    const chooser = this.runtime.get(slots.modelChooser);
    const beside = unlessThrown(() => chooser.find(own, picked.model));
    const usual = unlessThrown(() => chooser.forAgent(asItRuns(agent), {}));
    return beside?.insteadOf || beside?.provider === usual?.provider ? undefined : beside?.name;
  }
}

export function unlessThrown<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}
