import type { Screen, View } from '../terminal/screen.ts';

/** The questions that wait for an answer, of which the first is on show. */
export class Prompts implements View {
  private readonly waiting: View[] = [];

  constructor(private readonly screen: Screen) {}

  get current(): View | undefined {
    return this.waiting[0];
  }

  /** Resolves to what the view passes to `done`, or to `undefined` once `signal` aborts. */
  ask<T>(create: (done: (answer?: T) => void) => View, signal?: AbortSignal): Promise<T | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const giveUp = (): void => done();
      const done = (answer?: T): void => {
        signal?.removeEventListener('abort', giveUp);
        if (this.waiting.includes(view)) this.waiting.splice(this.waiting.indexOf(view), 1);
        this.screen.requestRender();
        resolve(answer);
      };
      const view = create(done);
      signal?.addEventListener('abort', giveUp);
      this.waiting.unshift(view);
      this.screen.requestRender(0);
    });
  }

  render(width: number, height: number): string[] {
    return this.current?.render(width, height) ?? [];
  }

  handleInput(key: string): void {
    this.current?.handleInput(key);
  }
}
