import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '@troupejs/core';
import { Disk } from '../disk.ts';
import { MEGABYTE, type UndoSettings } from '../settings.ts';
import { Pack } from '../store/pack.ts';
import { claimFolder, keyOfWorkspace, PRIVATE_FILE, shelfOf } from '../store/place.ts';
import { isFolder, NO_BYTES, type Version } from '../version.ts';
import { Coverage } from './coverage.ts';
import { Scan } from './scan.ts';
import { trackedThoughIgnored, type Tracked } from './tracked.ts';
import type { Entry } from './tree.ts';

/** Versions that are no longer current may take this share of the store, beside as much as the current ones do. */
const SPARE_SHARE = 1 / 64;

interface Index {
  readonly tree?: Entry;
  readonly tracked?: Tracked;
  /** What decided the tree's coverage, besides the ignore rules. */
  readonly terms?: string;
  /** A pack that is shorter than this has lost its end. */
  readonly packSize?: number;
}

/**
 * A copy of the workspace as it was last seen, since nobody can tell beforehand what a command will change.
 * It is only a cache: a journal has its own copy of what it needs.
 */
export class Baseline {
  readonly pack: Pack;
  readonly disk: Disk;
  private readonly folder: string;
  private readonly release: () => void;
  private readonly saved: Index;
  private index: Index;
  private coverage: Coverage | undefined;
  private liveBytes = Infinity;
  private lastScan: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly services: Services,
    private readonly settings: UndoSettings,
  ) {
    const { environment } = services;
    const name = join(shelfOf('baselines', environment), keyOfWorkspace(environment));
    ({ folder: this.folder, release: this.release } = claimFirstFree(name));
    this.disk = new Disk(environment.cwd);
    this.pack = new Pack(this.folder);
    this.index = this.saved = readIndex(this.folder, this.pack);
  }

  /** One at a time, each from the one before. */
  snapshot(signal?: AbortSignal): Promise<Entry> {
    const tree = this.lastScan.then(() => this.scan(signal));
    this.lastScan = tree.catch(() => undefined);
    return tree;
  }

  versionOf(entry: Entry | undefined): Version | undefined {
    return entry && { mode: entry.mode, bytes: isFolder(entry) ? NO_BYTES : this.pack.read(entry) };
  }

  close(): void {
    const { folder, index, saved, pack, settings } = this;
    try {
      const isWasteful = pack.size > 2 * this.liveBytes + settings.maxMegabytes * MEGABYTE * SPARE_SHARE;
      if (isWasteful || !index.tree) rmSync(folder, { recursive: true, force: true });
      else if (index.tree !== saved.tree || index.tracked !== saved.tracked) {
        writeFileSync(join(folder, 'draft'), JSON.stringify({ ...index, packSize: pack.size }), { mode: PRIVATE_FILE });
        renameSync(join(folder, 'draft'), join(folder, 'index.json'));
      }
    } finally {
      pack.close();
      this.release();
    }
  }

  private async scan(signal: AbortSignal | undefined): Promise<Entry> {
    this.coverage ??= await this.settleCoverage();
    const scan = new Scan(this.disk, this.coverage, this.settings, signal);
    const tree = await scan.take(this.index.tree, this.pack);
    this.index = { ...this.index, tree };
    this.liveBytes = scan.bytes;
    return tree;
  }

  private async settleCoverage(): Promise<Coverage> {
    const { disk, services, settings, saved } = this;
    const tracked = await trackedThoughIgnored(services, saved.tracked);
    const terms = JSON.stringify([settings.maxFileMegabytes, tracked.paths]);
    this.index = { tracked, terms, tree: terms === saved.terms ? saved.tree : undefined };
    return new Coverage(disk, services.environment, settings.maxFileMegabytes * MEGABYTE, tracked.paths);
  }
}

/** Conversations that work in one folder at the same time have a baseline each. */
function claimFirstFree(name: string): { folder: string; release: () => void } {
  for (let number = 1; ; number++) {
    const folder = `${name}-${number}`;
    const claim = claimFolder(folder);
    if ('release' in claim) return { folder, release: claim.release };
  }
}

/** One that is missing or damaged only makes the next snapshot a first one. */
function readIndex(folder: string, pack: Pack): Index {
  try {
    const index: Index = JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));
    if ((index.packSize ?? Infinity) <= pack.size) return index;
  } catch {
    // As if it were out of date.
  }
  // The pack will grow again, and must not come to fit it.
  rmSync(join(folder, 'index.json'), { force: true });
  return {};
}
