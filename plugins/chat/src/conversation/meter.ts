import type { Run, RunEvent } from '@troupejs/core';
import type { EarlierSession } from '@troupejs/kit/contracts';
import { formatCost } from '@troupejs/kit/text';

interface Spending {
  input: number;
  output: number;
  cached: number;
  costUsd: number | null;
}

/** What a conversation and its subagents have used. */
export class Meter {
  readonly byModel = new Map<string, Spending>();
  /** The size of the main conversation at its latest request. */
  contextTokens: number | undefined;

  readonly earlierUsd: number;

  constructor(earlier: EarlierSession | undefined) {
    this.earlierUsd = earlier?.costUsd ?? 0;
    this.contextTokens = earlier ? earlier.contextTokens : 0;
  }

  read(event: RunEvent, run: Run): void {
    if (event.type !== 'usage') return;
    const { model, usage, costUsd, purpose } = event;
    const sum = this.byModel.get(model) ?? { input: 0, output: 0, cached: 0, costUsd: 0 };
    for (const kind of ['input', 'output', 'cached'] as const) sum[kind] += usage[kind];
    sum.costUsd = sum.costUsd === null || costUsd === null ? null : sum.costUsd + costUsd;
    this.byModel.set(model, sum);
    if (run.parent) return;
    if (purpose === undefined) this.contextTokens = usage.input + usage.output;
    if (purpose === 'summary') this.contextTokens = usage.output;
  }

  /** An unknown price is never shown as nothing. */
  get cost(): string {
    const costs = [...this.byModel.values()].map(({ costUsd }) => costUsd);
    const known = costs.reduce<number>((sum, cost) => sum + (cost ?? 0), this.earlierUsd);
    if (!costs.includes(null)) return formatCost(known);
    return known > 0 ? `over ${formatCost(known)}` : formatCost(null);
  }
}
