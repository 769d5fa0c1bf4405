import { join, sep } from 'node:path';
import type { Denial, Effect, Receipt, Run, RunEvent, Usage } from './contract/index.ts';

export type Outcome = Pick<Receipt, 'status' | 'reason'>;

/** Keeps the account of one run from its events. */
export class Ledger {
  readonly children: Receipt[] = [];
  private readonly spending: { usage: Usage; costUsd: number | null }[] = [];
  private readonly started = new Map<string, readonly Effect[]>();
  private readonly written = new Set<string>();
  private readonly commands: string[] = [];
  private readonly denials: Denial[] = [];
  private text = '';

  record(event: RunEvent): void {
    if (event.type === 'usage') this.spending.push(event);
    if (event.type === 'tool-start') this.started.set(event.call.id, event.effects);
    if (event.type === 'message' && event.message.role === 'assistant') {
      const said = event.message.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      if (said.trim()) this.text = said;
    }
    if (event.type !== 'tool-end') return;
    if (event.denial) this.denials.push(event.denial);
    for (const effect of this.started.get(event.call.id) ?? []) {
      if (effect.type === 'execute') this.commands.push(effect.command);
      if (effect.type === 'write' && !event.result.isError) this.written.add(effect.path);
    }
    this.started.delete(event.call.id);
  }

  receipt(run: Run, outcome: Outcome): Receipt {
    const { denials, children } = this;
    const unanswered = firstUnanswered({ denials, children });
    const usage = sum(this.spending.map((each) => each.usage));
    const here = join(run.services.environment.cwd, sep);
    const costs = [...this.spending, ...children].map((each) => each.costUsd);
    return {
      ...(outcome.status === 'done' && unanswered ? { status: 'denied', reason: unanswered.reason } : outcome),
      text: this.text,
      session: run.conversation.id,
      agent: run.agent.id,
      model: run.model.name,
      usage,
      totalUsage: sum([usage, ...children.map((child) => child.totalUsage)]),
      costUsd: costs.every((cost) => cost !== null) ? Number(costs.reduce((a, b) => a + b, 0).toFixed(10)) : null,
      filesChanged: [...this.written].map((path) => (path.startsWith(here) ? path.slice(here.length) : path)),
      commands: this.commands,
      denials,
      children,
    };
  }
}

function firstUnanswered({ denials, children }: Pick<Receipt, 'denials' | 'children'>): Denial | undefined {
  return denials.find((denial) => denial.by === 'unattended') ?? children.map(firstUnanswered).find(Boolean);
}

function sum(usages: readonly Usage[]): Usage {
  const total = (key: keyof Usage): number => usages.reduce((tokens, usage) => tokens + usage[key], 0);
  return { input: total('input'), output: total('output'), cached: total('cached') };
}
