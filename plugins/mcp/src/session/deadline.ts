const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A time limit on silence. Its signal aborts when the time is up or `outer` aborts, but never once the work is done. */
export class Deadline {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  readonly ms: number;
  // Listens ahead of the work, whose own error for an abort says less.
  private readonly aborted = new Promise<never>((_, reject) =>
    this.signal.addEventListener('abort', () => reject(this.signal.reason)),
  );
  private timer: NodeJS.Timeout | undefined;
  private isPaused = false;

  constructor(
    ms: number,
    private readonly outer?: AbortSignal,
  ) {
    this.ms = Math.min(ms, LONGEST_TIMER_MS);
  }

  async race<T>(work: Promise<T>): Promise<T> {
    const { controller, aborted, outer, ms } = this;
    const follow = (): void => controller.abort(outer?.reason);
    this.timer = setTimeout(
      () => this.isPaused || controller.abort(new Error(`It gave no answer within ${ms / 1000} s.`)),
      ms,
    );
    outer?.addEventListener('abort', follow);
    if (outer?.aborted) follow();
    try {
      return await Promise.race([aborted, work]);
    } finally {
      clearTimeout(this.timer);
      this.timer = undefined;
      outer?.removeEventListener('abort', follow);
    }
  }

  extend(): void {
    this.timer?.refresh();
  }

  /** For time that the user takes, and not the server. */
  async pausedFor<T>(work: Promise<T>): Promise<T> {
    this.isPaused = true;
    try {
      return await work;
    } finally {
      this.isPaused = false;
      this.extend();
    }
  }
}
