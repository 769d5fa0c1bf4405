import type { Diagnostic } from '@troupejs/core';
import { IGNORED_RESTRICTION, type SetUpItem, type TrustRequest } from '@troupejs/kit/contracts';

export interface Item extends SetUpItem {
  /** It is ignored, and in its own tool it may have been a restriction. */
  readonly mayRestrict?: true;
}

/** The format of what belongs to no other. */
export const SHARED = 'troupe';

/** A fault in one of these loses only that thing, which then does not run at all. */
const SELF_CONTAINED = ['agent', 'command', 'skill'];
const NEXT_STEP = 'Run "troupe trust" to approve that.';

/** The items of each file. The first account of a file or a key stands, until a fault or a want of trust changes it. */
export class Ledger {
  private readonly byPath = new Map<string, Item[]>();

  /** `owners` has the format in whose places each file lies. */
  constructor(private readonly owners: ReadonlyMap<string, string>) {}

  get items(): Item[] {
    const all = [...this.byPath.values()].flat();
    return all.sort((a, b) => a.format.localeCompare(b.format) || a.path.localeCompare(b.path));
  }

  enter(item: Item): void {
    const { path, key, kind } = item;
    const known = this.of(path);
    const isKnown = key === undefined ? known.length > 0 : known.some((each) => each.kind === kind && names(each, key));
    if (!isKnown) this.add(item);
  }

  report({ path, code, severity, message }: Diagnostic): void {
    if (path === undefined) return;
    const known = this.of(path);
    const isLostLimit = code === IGNORED_RESTRICTION;
    const fault = { status: 'ignored', reason: message } as const;
    const told = known.find(({ status, reason }) => status === 'ignored' && reason === message);
    const whole = known.find(({ key }) => key === undefined);
    if (told) {
      if (isLostLimit) this.change(told, { mayRestrict: true });
    } else if (severity === 'error' && whole && SELF_CONTAINED.includes(whole.kind)) {
      if (whole.status !== 'ignored') this.change(whole, fault);
    } else if (isLostLimit || severity === 'error') {
      this.add({ path, format: SHARED, kind: known.length > 0 ? 'setting' : 'file', ...fault, mayRestrict: true });
    } else if (known.length === 0) {
      this.add({ path, format: SHARED, kind: 'file', ...fault });
    }
  }

  hold(request: TrustRequest): void {
    const { path, key, summary } = request;
    const wish = `It wants to ${summary}. ${NEXT_STEP}`;
    const waiting = this.of(path).filter((item) => !item.mayRestrict && isAbout(request, item));
    for (const item of waiting) {
      const earlier = item.reason?.endsWith(NEXT_STEP) ? item.reason.slice(0, -NEXT_STEP.length) : '';
      this.change(item, { status: 'waiting', reason: earlier + wish });
    }
    if (waiting.length === 0) this.add({ path, key, format: SHARED, kind: 'setting', status: 'waiting', reason: wish });
  }

  private of(path: string): readonly Item[] {
    return this.byPath.get(path) ?? [];
  }

  private add(item: Item): void {
    const known = this.of(item.path);
    const format = this.owners.get(item.path) ?? known[0]?.format ?? item.format;
    this.byPath.set(item.path, [...known, { ...item, format }]);
  }

  private change(item: Item, fields: Partial<Item>): void {
    const changed = this.of(item.path).map((each) => (each === item ? { ...item, ...fields } : each));
    this.byPath.set(item.path, changed);
  }
}

/** An inventory has a server or an agent under its whole key, and a loader only under its name. */
function names({ key = '' }: Item, name: string): boolean {
  return key === name || key.endsWith(`.${name}`);
}

function isAbout(request: TrustRequest, { key, kind }: Item): boolean {
  if (key === undefined) return request.key === undefined;
  if (kind === 'server' && request.summary.includes(`"${key.split('.').at(-1)}"`)) return true;
  return request.key !== undefined && (`${key}.`.startsWith(`${request.key}.`) || request.key.startsWith(`${key}.`));
}
