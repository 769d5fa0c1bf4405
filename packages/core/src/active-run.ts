import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { defineSlot, slots, type AgentDefinition, type CheckedCall, type Conversation } from './contract/index.ts';
import type { InvokeOptions, Message, Middleware, Model, ModelReply, Receipt, Run } from './contract/index.ts';
import type { RunChange, RunEvent, RunEventBody, RunRequest, SideRequest, Slot } from './contract/index.ts';
import type { Tool, Verdict } from './contract/index.ts';
import { messageOf } from './errors.ts';
import { Ledger, type Outcome } from './ledger.ts';
import { Mailbox } from './mailbox.ts';
import { ModelLine } from './model-line.ts';
import type { Registry } from './registry.ts';
import { atTop } from './resolve-tools.ts';
import { askGates } from './verdicts.ts';

/** The run's own checkpoint, which is built on the run and so cannot be imported here. */
export const invokerSlot = defineSlot<Pick<Run, 'invoke'>>('invoker');

/** The state of a run, and its line to its readers. */
export class ActiveRun implements Run {
  readonly id = randomUUID().slice(0, 8);
  readonly parent: ActiveRun | undefined;
  readonly root: Run;
  readonly depth: number;
  readonly middleware: readonly Middleware[];
  readonly line: ModelLine;
  readonly ledger = new Ledger();
  readonly mailbox = new Mailbox();
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  agent!: AgentDefinition;
  cwd: string;
  tools: readonly Tool[] = [];
  toolsAreStale = true;
  stopped: Outcome | undefined;
  /** Under inspection, nobody hears of it. */
  isSilent = false;
  private readonly byHook = new Map<keyof Middleware, readonly Middleware[]>();
  private chosenModel: Model | undefined;
  private hasReaderFailed = false;

  constructor(
    public request: RunRequest,
    readonly conversation: Conversation & { readonly messages: Message[] },
    readonly services: Registry,
  ) {
    this.parent = request.parent as ActiveRun | undefined;
    this.root = this.parent?.root ?? this;
    this.depth = this.parent ? this.parent.depth + 1 : 0;
    this.cwd = this.parent?.cwd ?? services.environment.cwd;
    this.middleware = services.all(slots.middleware).toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0));
    this.line = new ModelLine(this, this.layersWith('model'));
    setMaxListeners(0, this.signal);
  }

  layersWith(hook: keyof Middleware): readonly Middleware[] {
    const layers = this.byHook.get(hook) ?? this.middleware.filter((layer) => layer[hook] !== undefined);
    this.byHook.set(hook, layers);
    return layers;
  }

  /** Chosen at first use, so that an agent can be inspected without a key. */
  get model(): Model {
    return this.chosenModel ?? this.chooseModel();
  }

  chooseModel(): Model {
    this.chosenModel = this.services.get(slots.modelChooser).forAgent(this.agent, this.request, this.parent);
    return this.chosenModel;
  }

  get effort(): string | undefined {
    return this.request.effort ?? this.agent.effort ?? this.parent?.effort;
  }

  change({ agent, cwd, request }: RunChange): void {
    if (agent) this.agent = this.parent ? agent : atTop(agent);
    if (request) this.request = { ...this.request, ...request };
    if (agent || cwd) this.refreshTools();
    this.cwd = cwd ?? this.cwd;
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
    return this.ledger.receipt(this, this.stopped ?? outcome, this.model.name);
  }

  emit(body: RunEventBody): void {
    if (this.isSilent) return;
    const event: RunEvent = { ...body, run: this.id, time: new Date().toISOString() };
    for (const layer of this.layersWith('event')) {
      try {
        layer.event?.(event, this);
      } catch (error) {
        // A step that could not be recorded must not take effect, here or in any other run of the tree.
        this.root.stop('failed', messageOf(error));
        if (event.type === 'run-end') this.warn(messageOf(error));
      }
    }
    this.ledger.record(event);
    this.deliver(event, this);
  }

  warn(message: string): void {
    this.emit({ type: 'notice', severity: 'warning', message });
  }

  private deliver(event: RunEvent, source: Run): void {
    try {
      const returned: unknown = this.request.onEvent?.(event, source);
      if (returned instanceof Promise) returned.catch((error: unknown) => this.reportReader(error));
    } catch (error) {
      this.reportReader(error);
    }
    this.parent?.deliver(event, source);
  }

  /** Only once, because the reader that failed is among those who hear of it. */
  private reportReader(error: unknown): void {
    if (this.hasReaderFailed) return;
    this.hasReaderFailed = true;
    this.warn(`The run goes on, but its onEvent callback failed: ${messageOf(error)}`);
  }

  append(message: Message): void {
    this.conversation.messages.push(message);
    this.emit({ type: 'message', message });
  }

  post(message: Message): boolean {
    return this.mailbox.post(message);
  }

  state<T>(slot: Slot<T>, create: () => T): T {
    return this.services.state(slot, create);
  }

  judge({ tool, input, effects }: Pick<CheckedCall, 'tool' | 'input' | 'effects'>): Promise<Verdict> {
    return askGates({ id: 'probe', name: tool.name, tool, input, effects, probe: true }, this);
  }

  invoke(tool: string, input: unknown, options: InvokeOptions): ReturnType<Run['invoke']> {
    return this.services.get(invokerSlot).invoke(tool, input, options);
  }

  refreshTools(): void {
    this.toolsAreStale = true;
  }

  ask(request: SideRequest): Promise<ModelReply> {
    return this.line.send({ tools: [], ...request });
  }
}
