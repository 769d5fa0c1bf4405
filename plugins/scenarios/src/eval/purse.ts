import { EventEmitter, once } from 'node:events';
import { phases, slots, type Middleware, type Provision, type Run } from '@troupejs/core';
import { formatCost } from '@troupejs/kit/text';
import { sumOf } from '../play.ts';

/** One ceiling on what many runs spend together. */
export class Purse {
  private known = 0;
  private isExact = true;
  private readonly dearest = new Map<string, number>();
  private readonly underWay = new Set<{ readonly model: string }>();
  private readonly answers = new EventEmitter().setMaxListeners(0);

  constructor(readonly ceiling: number) {}

  get spent(): number | null {
    return this.isExact ? this.known : null;
  }

  /** Under a ceiling, a reply with no price might have cost all that was left. */
  get isEmpty(): boolean {
    return this.known >= this.ceiling || (!this.isExact && this.ceiling < Infinity);
  }

  readonly provide: Provision = (host) => host.add(slots.middleware, () => this.layer());

  private layer(): Middleware {
    return {
      name: 'purse',
      order: phases.limit,
      model: async (request, run, next) => {
        while (this.mightRunOut()) await once(this.answers, 'answer', { signal: run.signal });
        if (this.isEmpty) this.stop(run);
        const ticket = { model: request.model.name };
        this.underWay.add(ticket);
        try {
          const reply = await next(request);
          this.pay(ticket.model, reply.costUsd);
          return reply;
        } finally {
          this.underWay.delete(ticket);
          this.answers.emit('answer');
        }
      },
    };
  }

  /** A request is paid for only when it ends. So each that is under way is taken to cost as much as its model's dearest. */
  private mightRunOut(): boolean {
    if (this.ceiling === Infinity || this.underWay.size === 0) return false;
    const expected = [...this.underWay].map(({ model }) => this.dearest.get(model) ?? Infinity);
    return expected.reduce((total, cost) => total + cost, this.known) >= this.ceiling;
  }

  private pay(model: string, cost: number | null): void {
    if (cost === null) this.isExact = false;
    this.known = sumOf([this.known, cost]) ?? this.known;
    this.dearest.set(model, Math.max(this.dearest.get(model) ?? 0, cost ?? 0));
  }

  private stop({ root, signal }: Run): void {
    root.stop('limit', `The cost limit of ${formatCost(this.ceiling)} ran out. Raise it with --max-cost.`);
    signal.throwIfAborted();
  }
}
