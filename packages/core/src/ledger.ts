import { join, sep } from 'node:path';
import type { Denial, Effect, Receipt, Run, RunEvent, ToolResult, Usage } from './contract/index.ts';

export type Outcome = Pick<Receipt, 'status' | 'reason'>;

/** Keeps the account of one run. */
export class Ledger {
  readonly children: Receipt[] = [];
  private readonly spending: { usage: Usage; costUsd: number | null }[] = [];
  private readonly written = new Set<string>();
  private readonly commands: string[] = [];
  private readonly denials: Denial[] = [];
  private readonly started = process.uptime();
  private turns = 0;
  private text = '';

  record(event: RunEvent): void {
    if (event.type === 'usage') this.spending.push(event);
    if (event.type === 'tool-end' && event.denial) this.denials.push(event.denial);
    if (event.type === 'message' && event.message.role === 'assistant') {
      const said = event.message.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      if (said.trim()) this.text = said;
      this.turns++;
    }
  }

  /** For a call whose tool has run. */
  recordCall(declared: readonly Effect[], { effects, isError }: ToolResult): void {
    for (const effect of effects ?? declared.filter(({ type }) => type !== 'write' || !isError)) {
      if (effect.type === 'execute') this.commands.push(effect.command);
      if (effect.type === 'write') this.written.add(effect.path);
    }
  }

  receipt(run: Run, outcome: Outcome, model: string): Receipt {
    const { denials, children } = this;
    const unanswered = outcome.status === 'done' ? firstUnanswered({ denials, children }) : undefined;
    const usage = sum(this.spending.map((each) => each.usage));
    const here = join(run.services.environment.cwd, sep);
    return {
      ...(unanswered ? { status: 'denied', reason: unanswered.reason } : outcome),
      text: this.text,
      session: run.conversation.id,
      agent: run.agent.id,
      model,
      usage,
      totalUsage: sum([usage, ...children.map((child) => child.totalUsage)]),
      costUsd: totalCost([...this.spending, ...children].map((each) => each.costUsd)),
      durationMs: Math.round((process.uptime() - this.started) * 1000),
      turns: this.turns,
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

function totalCost(costs: readonly (number | null)[]): number | null {
  if (!costs.every((cost) => cost !== null)) return null;
  const dollars = costs.reduce((total, cost) => total + cost, 0);
  // Rounded, so that 0.1 and 0.2 make 0.3.
  return Number(dollars.toFixed(10));
}
