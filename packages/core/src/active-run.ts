import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { slots, type AgentDefinition, type Conversation, type Message, type Middleware } from './contract/index.ts';
import type { Model, ModelReply, ModelRequest, Receipt, Run, RunEvent, RunEventBody } from './contract/index.ts';
import type { RunRequest, Services, SideRequest, Tool } from './contract/index.ts';
import { messageOf, ModelError } from './errors.ts';
import { Ledger, type Outcome } from './ledger.ts';
import { chain } from './middleware.ts';

/** The state of a run, and its line to the model and to its readers. */
export class ActiveRun implements Run {
  readonly id = randomUUID().slice(0, 8);
  readonly parent: ActiveRun | undefined;
  readonly root: Run;
  readonly depth: number;
  readonly middleware: readonly Middleware[];
  readonly ledger = new Ledger();
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  agent!: AgentDefinition;
  model!: Model;
  cwd: string;
  tools: readonly Tool[] = [];
  toolsAreStale = true;
  stopped: Outcome | undefined;

  constructor(
    readonly request: RunRequest,
    readonly conversation: Conversation & { readonly messages: Message[] },
    readonly services: Services,
  ) {
    this.parent = request.parent as ActiveRun | undefined;
    this.root = this.parent?.root ?? this;
    this.depth = this.parent ? this.parent.depth + 1 : 0;
    this.cwd = this.parent?.cwd ?? services.environment.cwd;
    this.middleware = services.all(slots.middleware).toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0));
    setMaxListeners(0, this.signal);
  }

  get effort(): string | undefined {
    return this.request.effort ?? this.agent.effort ?? this.parent?.effort;
  }

  assign(definition: AgentDefinition): void {
    this.agent = this.parent ? definition : { ...definition, ...definition.asTop };
    this.model = this.services.get(slots.modelChooser).forAgent(this.agent, this.request, this.parent);
  }

  findModel(name: string): Model {
    const { model, onlyModel } = this.root.request;
    return onlyModel ? this.root.model : this.services.get(slots.modelChooser).find(name, model);
  }

  stop(status: 'limit' | 'interrupted' | 'failed', reason: string): void {
    this.stopped ??= { status, reason };
    this.controller.abort(new Error(`Stopped: ${reason}`));
  }

  receipt(outcome: Outcome): Receipt {
    return this.ledger.receipt(this, this.stopped ?? outcome);
  }

  /** Gives up on `work` as soon as the run stops, for waits that the run does not control. */
  unlessStopped<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(this.signal.reason);
      if (this.signal.aborted) giveUp();
      this.signal.addEventListener('abort', giveUp);
      void work.then(resolve, reject).finally(() => this.signal.removeEventListener('abort', giveUp));
    });
  }

  emit(body: RunEventBody): void {
    const event: RunEvent = { ...body, run: this.id };
    for (const layer of this.middleware) {
      try {
        layer.event?.(event, this);
      } catch (error) {
        // A step that could not be recorded must not take effect, here or in any other run of the tree.
        this.root.stop('failed', messageOf(error));
      }
    }
    this.ledger.record(event);
    this.deliver(event, this);
  }

  private deliver(event: RunEvent, source: Run): void {
    this.request.onEvent?.(event, source);
    this.parent?.deliver(event, source);
  }

  append(message: Message): void {
    this.conversation.messages.push(message);
    this.emit({ type: 'message', message });
  }

  refreshTools(): void {
    this.toolsAreStale = true;
  }

  ask(request: SideRequest): Promise<ModelReply> {
    return this.callModel({ tools: [], ...request });
  }

  callModel(request: Omit<ModelRequest, 'model' | 'agent' | 'session' | 'signal'>): Promise<ModelReply> {
    const through = chain<ModelRequest, ModelReply>(
      this.middleware,
      (layer, each, next) => layer.model?.(each, this, next),
      (each) => this.unlessStopped(this.readReply(each)),
    );
    const { model, agent, conversation, signal } = this;
    return through({ model, ...request, agent: agent.id, session: conversation.id, signal });
  }

  private async readReply(request: ModelRequest): Promise<ModelReply> {
    const { model, purpose, signal } = request;
    signal.throwIfAborted();
    for await (const event of model.provider.stream(request)) {
      signal.throwIfAborted();
      if (event.type === 'delta' && purpose === undefined) this.emit(event);
      if (event.type === 'warning') this.emit({ type: 'notice', severity: 'warning', message: event.message });
      if (event.type !== 'finish') continue;
      this.emit({ type: 'usage', model: model.name, usage: event.reply.usage, costUsd: event.reply.costUsd, purpose });
      return event.reply;
    }
    throw new ModelError('transient', `The reply from ${model.name} was cut off before its end.`);
  }
}
