import { randomUUID } from 'node:crypto';
import { ActiveRun } from './active-run.ts';
import { AgentCatalog } from './catalog.ts';
import type { AgentDefinition } from './contract/agent.ts';
import type { Message } from './contract/model.ts';
import type { Conversation, ConversationOptions, Receipt, RunRequest } from './contract/run.ts';
import type { Awaitable } from './contract/tool.ts';
import { messageOf, TroupeError } from './errors.ts';
import { Loop } from './loop.ts';
import { chain } from './middleware.ts';
import type { Registry } from './registry.ts';

export class OpenConversation implements Conversation {
  readonly id: string;
  readonly messages: Message[];
  readonly services: Registry;
  private readonly releases: (() => Awaitable<void>)[] = [];
  private current: { readonly run: ActiveRun; readonly ended: Promise<unknown> } | undefined;
  private lastAgent: AgentDefinition | undefined;

  constructor(parent: Registry, { id = randomUUID(), messages = [], provide = [] }: ConversationOptions = {}) {
    this.id = id;
    this.messages = [...messages];
    this.services = parent.child();
    for (const provision of provide) provision(this.services);
  }

  async send(request: RunRequest): Promise<Receipt> {
    if (this.current) throw new TroupeError('busy', 'This conversation is still answering. Wait, or interrupt it.');
    const scope = this.services.child();
    const run = new ActiveRun(request, this, scope);
    scope.container.registerInstance(ActiveRun, run);

    const stopWithParent = (): void => {
      const outcome = run.parent?.stopped;
      run.stop(outcome?.status === 'limit' ? 'limit' : 'interrupted', outcome?.reason ?? 'The run was interrupted.');
    };
    const signals = [request.signal, request.parent?.signal].filter((signal) => signal !== undefined);
    for (const signal of signals) signal.addEventListener('abort', stopWithParent);
    if (signals.some((signal) => signal.aborted)) stopWithParent();

    const ended = this.perform(run, scope).finally(() => {
      for (const signal of signals) signal.removeEventListener('abort', stopWithParent);
      this.current = undefined;
    });
    this.current = { run, ended };
    return ended;
  }

  open(options?: ConversationOptions): Conversation {
    const child = new OpenConversation(this.services, options);
    this.onClose(() => child.close());
    return child;
  }

  onClose(release: () => Awaitable<void>): void {
    this.releases.push(release);
  }

  async close(): Promise<void> {
    this.current?.run.stop('interrupted', 'The conversation was closed.');
    await Promise.allSettled([this.current?.ended]);
    await Promise.all(this.releases.splice(0).map(async (release) => release()));
  }

  private async perform(run: ActiveRun, scope: Registry): Promise<Receipt> {
    const agent = await this.chooseAgent(run);
    run.assign(agent);
    this.lastAgent = agent;
    const through = chain<void, Receipt>(
      run.middleware,
      (layer, _, next) =>
        layer.run?.(run, (change) => {
          if (change?.agent) run.assign(change.agent);
          run.cwd = change?.cwd ?? run.cwd;
          return next();
        }),
      () => scope.container.resolve(Loop).answer(),
    );
    const receipt = await through();
    run.parent?.ledger.children.push(receipt);
    run.emit({ type: 'run-end', receipt });
    return receipt;
  }

  private async chooseAgent(run: ActiveRun): Promise<AgentDefinition> {
    const { lastAgent } = this;
    const { agent: wanted = lastAgent?.id } = run.request;
    if (typeof wanted === 'object') return wanted;
    const catalog = await this.services.container.resolve(AgentCatalog).load();
    let agent: AgentDefinition;
    try {
      agent = catalog.find(wanted);
    } catch (error) {
      if (!lastAgent?.keepLastGood || wanted !== lastAgent.id) throw error;
      run.assign(lastAgent);
      run.emit({ type: 'notice', severity: 'warning', message: `${messageOf(error)} Keeping its last good version.` });
      return lastAgent;
    }
    if (agent.mode === 'subagent' && !run.parent) {
      const message = `agent "${agent.name}" is a subagent, not a primary agent. Run one that can delegate to it.`;
      throw new TroupeError('not-primary', message);
    }
    return agent;
  }
}
