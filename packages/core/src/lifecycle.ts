import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import type { Receipt } from './contract/index.ts';
import { messageOf } from './errors.ts';
import type { Outcome } from './ledger.ts';
import { Loop } from './loop.ts';
import { chain } from './middleware.ts';
import { requireSafeguards } from './safeguards.ts';

/** Takes a run through its `run` hooks to the loop. Whatever they do, a run that starts ends, and one that ends has started. */
@injectable()
export class Lifecycle {
  private hasStarted = false;

  constructor(
    private readonly run: ActiveRun,
    private readonly loop: Loop,
  ) {}

  /** Rejects only when the run is refused before it starts. */
  async live(): Promise<Receipt> {
    const { run } = this;
    const through = chain<void, Receipt>(
      run.middleware,
      (layer, _, next) =>
        layer.run?.(run, (change = {}) => {
          run.change(change);
          if (change.agent || change.request) run.chooseModel();
          return next();
        }),
      () => this.answer(),
    );
    let receipt: Receipt;
    try {
      run.chooseModel();
      receipt = await through();
      // A layer may have answered in place of the loop.
      this.start();
    } catch (error) {
      if (!this.hasStarted) this.refuse(error);
      receipt = run.receipt(failed(error));
    }
    await this.finish();
    run.parent?.ledger.children.push(receipt);
    run.emit({ type: 'run-end', receipt });
    return receipt;
  }

  private async answer(): Promise<Receipt> {
    requireSafeguards(this.run);
    this.start();
    // A layer may call `next` again.
    this.run.mailbox.isOpen = true;
    const outcome = await this.loop.answer().catch(failed);
    await this.finish();
    return this.run.receipt(outcome);
  }

  private start(): void {
    if (this.hasStarted) return;
    const { conversation, agent, model, parent } = this.run;
    this.hasStarted = true;
    this.run.emit({
      type: 'run-start',
      session: conversation.id,
      agent: agent.id,
      model: model.name,
      parent: parent?.id,
    });
  }

  private async finish(): Promise<void> {
    const { run } = this;
    if (!run.mailbox.isOpen) return;
    for (const message of run.mailbox.close()) run.append(message);
    for (const layer of run.middleware) {
      try {
        await layer.finish?.(run);
      } catch (error) {
        run.warn(`"${layer.name}" failed to clean up after the run: ${messageOf(error)}`);
      }
    }
  }

  /** A child that cannot start has no events, but its parent's receipt tells of it. */
  private refuse(error: unknown): never {
    const { run } = this;
    run.mailbox.close();
    run.parent?.ledger.children.push(run.ledger.receipt(run, failed(error), run.agent.model ?? 'inherit'));
    throw error;
  }
}

function failed(error: unknown): Outcome {
  return { status: 'failed', reason: messageOf(error) };
}
