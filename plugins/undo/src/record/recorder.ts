import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, TroupeError, type CheckedCall, type Receipt, type Run, type ToolResult } from '@troupejs/core';
import { jobsIn, maskSecrets, workspaceOf } from '@troupejs/kit/contracts';
import { isInside, realPathOf } from '@troupejs/kit/files';
import { oneLine, textOf } from '@troupejs/kit/text';
import { perConversation, warnOnce } from '@troupejs/kit/tools';
import { putOnRecord, recordedIn } from '../recorded.ts';
import { storyOf } from '../restore/story.ts';
import { MEGABYTE, type UndoSettings } from '../settings.ts';
import { Journal } from '../store/journal.ts';
import { prune, usageOf } from '../store/prune.ts';
import { concernsFile } from '../version.ts';
import { Baseline } from './baseline.ts';
import { filesDeclaredBy, withoutReverted, withWrites } from './effects.ts';
import { Overlap } from './overlap.ts';
import { watchFiles, watchWorkspace, type Watch } from './watch.ts';

const JOB_CAVEAT = 'A job ran in the background. What it changed between calls cannot be told from your own changes.';

/** Their contents are held in memory meanwhile. */
const MOST_TIDIED = 200;

/** Gives the files that some work may write, or `undefined` for any. */
type Declare = () => Promise<string[] | undefined>;

interface Watched<T> {
  readonly result: T;
  readonly written?: string[] | void;
}

/** A workspace that was found too large is not counted again for every command. */
const memory = perConversation((): { refusal?: TroupeError } => ({}));

/** Keeps the journal of one message, for every agent of its tree. Whatever goes wrong here, the call still runs. */
export class Recorder {
  private readonly journal: Journal;
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly caveats = new Set<string>();
  private readonly since = Date.now();
  /** The files that this message's calls have changed. */
  private readonly changed = new Set<string>();
  private baseline: Baseline | undefined;
  /** What the conversation's earlier journals take. Absent until this one is open. */
  private earlierBytes: number | undefined;
  private isClosed = false;

  constructor(
    private readonly root: Run,
    private readonly settings: UndoSettings,
  ) {
    this.journal = new Journal(randomUUID(), root.services.environment);
  }

  async around(call: CheckedCall, run: Run, perform: () => Promise<ToolResult>): Promise<ToolResult> {
    const { result, written } = await this.track(() => filesDeclaredBy(call, run), run, perform);
    return written?.length ? withWrites(result, call, written) : result;
  }

  /** It watches only what the calls changed. The answer is on the screen by now, and the user may be back at work. */
  async aroundTidying<T>(run: Run, work: () => Promise<T>): Promise<T> {
    const files = [...this.changed].slice(-MOST_TIDIED);
    return files.length === 0 ? work() : (await this.track(async () => files, run, work)).result;
  }

  settle(receipt: Receipt): Receipt {
    return this.changed.size > 0 ? withoutReverted(receipt, storyOf(this.journal)) : receipt;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.underWay);
    this.journal.close();
    this.baseline?.close();
    prune(this.root.services.environment, this.settings.maxMegabytes * MEGABYTE, this.ownFolders);
  }

  private async track<T>(declare: Declare, run: Run, perform: () => Promise<T>): Promise<Watched<T>> {
    if (this.isClosed) return { result: await perform() };
    const watched = this.record(declare, run, perform).finally(() => this.underWay.delete(watched));
    this.underWay.add(watched);
    return watched;
  }

  private async record<T>(declare: Declare, run: Run, perform: () => Promise<T>): Promise<Watched<T>> {
    const end = await this.begin(declare, run).catch((error: unknown) => this.giveUp(error, run));
    let result: T;
    let written: string[] | void;
    try {
      result = await perform();
    } finally {
      written = await end?.().catch((error: unknown) => this.giveUp(error, run));
    }
    return { result, written };
  }

  /** Gives the function that ends the call's record, with the files that it wrote and did not declare. */
  private async begin(declare: Declare, run: Run): Promise<(() => Promise<string[]>) | void> {
    const { journal, root } = this;
    const { environment } = root.services;
    this.open();
    if (!isInside(environment.cwd, run.cwd))
      return this.note('caveat', `${run.agent.name} worked in ${run.cwd}, outside the workspace.`);
    await this.checkRoom();
    const declared = await declare();
    const added = declared ? [] : workspaceOf(run).filter((folder) => !isInside(environment.cwd, folder));
    for (const folder of added) this.note('caveat', `What commands did in the added folder ${folder} is not covered.`);
    const overlap = new Overlap(environment);
    const watch = await (declared ? watchFiles(declared, root.services, this.settings) : this.watchAll(run));
    const jobs = jobsIn(root.conversation);
    const earlierJobs = jobs.length;
    journal.calls.append({ type: 'start' });

    return async () => {
      const { changes, gaps } = await watch();
      const steps = Array.from(overlap.ownOf(changes), (change) => ({ ...journal.keep(change), time: change.time }));
      journal.calls.append({ type: 'end', steps, gaps });
      overlap.take(journal, steps);
      if (jobs.slice(earlierJobs).some((job) => job.isRunning())) this.note('caveat', JOB_CAVEAT);
      for (const { path } of steps.filter(concernsFile)) this.changed.add(join(environment.cwd, path));
      const written = [
        ...steps.filter(concernsFile),
        ...gaps.filter(({ reason }) => reason === 'large' || reason === 'moved-in'),
      ];
      return declared ? [] : written.map(({ path }) => join(environment.cwd, path));
    };
  }

  private watchAll({ signal }: Run): Promise<Watch> {
    const { refusal } = memory(this.root.conversation);
    if (refusal) throw refusal;
    return watchWorkspace((this.baseline ??= new Baseline(this.root.services, this.settings)), this.since, signal);
  }

  private open(): void {
    const { journal, root } = this;
    if (this.earlierBytes !== undefined) return;
    journal.claim();
    this.earlierBytes = this.ownFolders.reduce((sum, folder) => sum + usageOf(folder).bytes, 0);
    const title = oneLine(maskSecrets(root.services, textOf({ content: root.request.prompt })), 60);
    putOnRecord(root, { journal: journal.id, run: root.id, title });
  }

  private async checkRoom(): Promise<void> {
    const { cwd, home } = this.root.services.environment;
    if (cwd === '/' || cwd === (await realPathOf(home))) {
      throw new TroupeError('too-large', `${cwd} is too large to record. Start Troupe in a project's folder.`);
    }
    const { maxMegabytes } = this.settings;
    const used = (this.earlierBytes ?? 0) + this.journal.pack.size + (this.baseline?.pack.size ?? 0);
    if (used <= maxMegabytes * MEGABYTE) return;
    const advice = 'Start a new one, or raise "maxMegabytes" under plugins.undo.';
    throw new TroupeError('undo-full', `This conversation's record has reached ${maxMegabytes} MiB. ${advice}`);
  }

  private get ownFolders(): string[] {
    const { conversation, services } = this.root;
    return recordedIn(conversation).map(({ journal }) => new Journal(journal, services.environment).folder);
  }

  private note(type: 'caveat' | 'lapse', text: string): void {
    if (this.caveats.has(text)) return;
    this.caveats.add(text);
    this.journal.calls.append({ type, text });
  }

  private giveUp(error: unknown, run: Run): void {
    if (error === run.signal.reason) return;
    if (TroupeError.is(error) && error.code === 'too-large') memory(this.root.conversation).refusal = error;
    warnOnce(run, `Some changes cannot be undone, because they are not recorded: ${messageOf(error)}`);
    try {
      this.note('lapse', `Some calls were not recorded: ${messageOf(error)}`);
    } catch {
      // The store cannot be written, which the warning has said.
    }
  }
}
