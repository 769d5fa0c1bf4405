import type { Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { TroupeError } from '@troupejs/core';
import { inFolder, modeOf, type Disk } from '../disk.ts';
import { MEGABYTE, type UndoSettings } from '../settings.ts';
import type { Pack } from '../store/pack.ts';
import { isFolder, type Reason } from '../version.ts';
import type { Coverage } from './coverage.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { byName, type Entry } from './tree.ts';

/** The file system is asked synchronously, which is several times as fast, and the rest get a turn this often. */
const SLICE_MS = 25;
/** How far a file's time may lag behind the clock, where times have fractions of a second and where they have none. */
export const [FINE_TICK_MS, COARSE_TICK_MS] = [20, 2500];

/** One look at the whole workspace. Only what has a new stamp is read. */
export class Scan {
  /** The size of all that is covered. */
  bytes = 0;
  private count = 0;
  private readonly startedAt = Date.now();
  private pausedAt = performance.now();
  private readonly uncopied: { readonly path: string; readonly entry: Entry; readonly old?: Entry }[] = [];

  constructor(
    private readonly disk: Disk,
    private readonly coverage: Coverage,
    private readonly settings: UndoSettings,
    private readonly signal?: AbortSignal,
  ) {}

  /** Nothing is copied until the whole is known to be within the limits. */
  async take(old: Entry | undefined, pack: Pack): Promise<Entry> {
    const stats = this.disk.stat('');
    if (!stats) throw new Error(`${this.disk.root} is gone.`);
    const tree = await this.folder('', '', stats, old, this.coverage.outerRules());
    for (const { path, entry, old: earlier } of this.uncopied) {
      const bytes = attempt(() => this.disk.bytes(path, entry));
      const isAsBefore = bytes && earlier?.size === bytes.length && pack.read(earlier).equals(bytes);
      if (!bytes) entry.reason = 'unreadable';
      else Object.assign(entry, isAsBefore ? { at: earlier.at, size: earlier.size } : pack.add(bytes));
      if (this.isDue) await this.pause();
    }
    return tree;
  }

  private async folder(
    path: string,
    name: string,
    stats: Stats,
    old: Entry | undefined,
    outer: IgnoreRules,
  ): Promise<Entry> {
    const listed = old && isCurrent(old, stats) ? old.entries : undefined;
    const names = listed?.map((entry) => entry.name) ?? attempt(() => this.disk.list(path));
    if (!names) return this.entryOf(name, stats, 'unreadable');
    this.count += names.length;
    this.checkLimits();

    const rules = this.coverage.rulesIn(path, outer, (wanted) => names.includes(wanted));
    const hasSameRules = old?.rules === rules.key;
    const known = listed ? undefined : byName(old);
    const entries: Entry[] = [];
    for (const [index, inner] of names.entries()) {
      const innerPath = inFolder(path, inner);
      const earlier = listed ? listed[index] : known?.get(inner);
      let found: Stats | undefined;
      try {
        found = this.disk.stat(innerPath);
      } catch {
        // The folder can be listed and not entered. Its files have not been deleted.
        return this.entryOf(name, stats, 'unreadable');
      }
      if (!found || this.coverage.isOwn(found)) continue;
      const isAsBefore = earlier !== undefined && earlier.reason !== 'unreadable' && isCurrent(earlier, found);
      const reason = isAsBefore && hasSameRules ? earlier.reason : this.coverage.reasonFor(innerPath, found, rules);
      if (!reason && isFolder(found)) entries.push(await this.folder(innerPath, inner, found, earlier, rules));
      else if (isAsBefore && earlier.reason === reason) entries.push(earlier);
      else entries.push(this.newEntry(innerPath, inner, found, reason, earlier));
      if (!reason) this.bytes += found.size;
    }
    this.checkLimits();
    if (this.isDue) await this.pause();
    const isUnchanged = listed?.length === entries.length && entries.every((entry, index) => entry === listed[index]);
    return old && isUnchanged && hasSameRules ? old : { ...this.entryOf(name, stats), entries, rules: rules.key };
  }

  private newEntry(path: string, name: string, stats: Stats, reason: Reason | undefined, old?: Entry): Entry {
    const entry = this.entryOf(name, stats, reason);
    if (!reason) this.uncopied.push({ path, entry, old: old?.reason || isFolder(old) ? undefined : old });
    return entry;
  }

  private entryOf(name: string, stats: Stats, reason?: Reason): Entry {
    const tick = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
    const isHot = stats.ctimeMs > this.startedAt - tick || undefined;
    return {
      name,
      mode: modeOf(stats),
      inode: stats.ino,
      stamp: stampOf(stats),
      size: stats.size,
      at: 0,
      reason,
      isHot,
    };
  }

  private checkLimits(): void {
    const { maxFiles, maxMegabytes } = this.settings;
    const refuse = (amount: string, option: string): never => {
      const advice = `Work in a smaller folder, list the bulk in .gitignore, or raise "${option}" under plugins.undo.`;
      throw new TroupeError('too-large', `${this.disk.root} holds more than ${amount}. ${advice}`);
    };
    if (this.count > maxFiles) refuse(`${maxFiles.toLocaleString('en')} files`, 'maxFiles');
    if (this.bytes > (maxMegabytes / 2) * MEGABYTE) refuse(`${maxMegabytes / 2} MiB`, 'maxMegabytes');
  }

  private get isDue(): boolean {
    return performance.now() - this.pausedAt > SLICE_MS;
  }

  private async pause(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.pausedAt = performance.now();
  }
}

/** A program can set a file's time of modification back, and some file systems keep no other. */
function stampOf({ ctimeMs, mtimeMs }: Stats): number {
  return ctimeMs + mtimeMs;
}

function isCurrent(entry: Entry, stats: Stats): boolean {
  const { isHot, stamp, inode, size, mode } = entry;
  return !isHot && stamp === stampOf(stats) && inode === stats.ino && size === stats.size && mode === modeOf(stats);
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
