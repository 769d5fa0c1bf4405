/** Until the work settles, the time is up or the signal aborts, whichever is first. It leaves no timer behind. */
export function waitFor(work: Promise<unknown>, ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    // A timer any longer would fire at once.
    const timer = setTimeout(done, Math.min(ms, 2 ** 31 - 1));
    signal?.addEventListener('abort', done);
    if (signal?.aborted) done();
    work.then(done, done);
  });
}
