import { randomUUID } from 'node:crypto';
import { ActiveRun, invokerSlot } from './active-run.ts';
import { AgentCatalog } from './catalog.ts';
import { Checkpoint } from './checkpoint.ts';
import { slots, type AgentDefinition, type Awaitable, type Conversation } from './contract/index.ts';
import type { ConversationOptions, Message, Receipt, Run, RunRequest, Slot } from './contract/index.ts';
import { messageOf, TroupeError } from './errors.ts';
import { Lifecycle } from './lifecycle.ts';
import type { Registry } from './registry.ts';
import { Toolbox } from './toolbox.ts';

export class OpenConversation implements Conversation {
  readonly id: string;
  readonly messages: Message[];
  readonly services: Registry;
  private readonly children = new Set<OpenConversation>();
  private readonly releases: (() => Awaitable<void>)[] = [];
  private current: { readonly run: ActiveRun; readonly ended: Promise<unknown> } | undefined;
  /** An inline agent was given as a definition, so no file says what it is. */
  private last: { readonly agent: AgentDefinition; readonly isInline: boolean } | undefined;

  constructor(
    outer: Registry,
    { id = randomUUID(), messages = [], provide = [] }: ConversationOptions = {},
    private readonly parent?: OpenConversation,
  ) {
    this.id = id;
    this.messages = [...messages];
    this.services = outer.child();
    for (const provision of provide) provision(this.services);
    this.holdOpen();
  }

  async send(request: RunRequest): Promise<Receipt> {
    if (this.current) throw new TroupeError('busy', 'This conversation is still answering. Wait, or interrupt it.');
    this.holdOpen();
    const run = this.createRun(request);
    const stopFollowing = followSignals(run);
    const ended = this.assignAgent(run)
      .then(() => run.services.container.resolve(Lifecycle).live())
      .finally(() => {
        stopFollowing();
        this.current = undefined;
      });
    this.current = { run, ended };
    return ended;
  }

  async inspect<T>(request: RunRequest, work: (run: Run) => Promise<T>): Promise<T> {
    const run = this.createRun(request);
    run.isSilent = true;
    const catalog = await this.catalog.latest();
    run.change({ agent: typeof request.agent === 'object' ? request.agent : catalog.find(request.agent) });
    run.services.container.resolve(Toolbox).grant(run.services.all(slots.tool));
    return work(run);
  }

  open(options?: ConversationOptions): OpenConversation {
    return new OpenConversation(this.services, options, this);
  }

  state<T>(slot: Slot<T>, create: () => T): T {
    return this.services.state(slot, create);
  }

  onClose(release: () => Awaitable<void>): void {
    this.releases.push(release);
    this.holdOpen();
  }

  async close(): Promise<void> {
    this.current?.run.stop('interrupted', 'The conversation was closed.');
    await Promise.allSettled([this.current?.ended]);
    const outcomes = await Promise.allSettled([
      ...[...this.children].map((child) => child.close()),
      ...this.releases.splice(0).map(async (release) => release()),
    ]);
    this.parent?.children.delete(this);
    const errors: unknown[] = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
    if (errors.length > 1) throw new AggregateError(errors, errors.map(messageOf).join('\n'));
    if (errors.length === 1) throw errors[0];
  }

  /** Its parent holds it only while there may be something to close. */
  private holdOpen(): void {
    this.parent?.children.add(this);
    this.parent?.holdOpen();
  }

  private get catalog(): AgentCatalog {
    return this.services.container.resolve(AgentCatalog);
  }

  private createRun(request: RunRequest): ActiveRun {
    const scope = this.services.child();
    const run = new ActiveRun(request, this, scope);
    scope.container.registerInstance(ActiveRun, run);
    scope.container.registerSingleton(Toolbox);
    scope.add(invokerSlot, () => scope.container.resolve(Checkpoint));
    return run;
  }

  private async assignAgent(run: ActiveRun): Promise<void> {
    const { last } = this;
    const { agent: wanted = last?.isInline ? last.agent : last?.agent.id } = run.request;
    const isInline = typeof wanted === 'object';
    // Whatever the formats say besides agents, such as where a model is reached, comes with the catalog.
    if (isInline) await this.catalog.latest();
    const agent = isInline ? wanted : await this.findAgent(wanted, run);
    run.change({ agent });
    this.last = { agent, isInline };
  }

  private async findAgent(name: string | undefined, run: ActiveRun): Promise<AgentDefinition> {
    const catalog = await this.catalog.load();
    let agent: AgentDefinition;
    try {
      agent = catalog.find(name);
    } catch (error) {
      const lastGood = this.last?.agent;
      if (!lastGood?.keepLastGood || name !== lastGood.id) throw error;
      run.change({ agent: lastGood });
      run.warn(`${messageOf(error)} Keeping its last good version.`);
      return lastGood;
    }
    if (agent.mode === 'subagent' && !run.parent) {
      const message = `agent "${agent.name}" is a subagent, not a primary agent. Run one that can delegate to it.`;
      throw new TroupeError('not-primary', message);
    }
    return agent;
  }
}

/** Stops a run with its request's signal or with its parent, until the returned function is called. */
function followSignals(run: ActiveRun): () => void {
  const stop = (): void => {
    const outcome = run.parent?.stopped;
    run.stop(outcome?.status === 'limit' ? 'limit' : 'interrupted', outcome?.reason ?? 'The run was interrupted.');
  };
  const signals = [run.request.signal, run.parent?.signal].filter((signal) => signal !== undefined);
  for (const signal of signals) signal.addEventListener('abort', stop);
  if (signals.some((signal) => signal.aborted)) stop();
  return () => {
    for (const signal of signals) signal.removeEventListener('abort', stop);
  };
}
