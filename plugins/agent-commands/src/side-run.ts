import { slots, type Provision, type Run, type RunRequest, type Runtime } from '@troupejs/core';

/** Gives `work` a real run to ask gates or a model with. It is answered by its outermost middleware, so nothing else of it starts or is saved. */
export async function withRun<T>(
  runtime: Runtime,
  request: Omit<RunRequest, 'prompt'>,
  work: (run: Run) => Promise<T>,
  ...provide: readonly Provision[]
): Promise<T> {
  let result: T | undefined;
  const intercept: Provision = (host) =>
    host.add(slots.middleware, () => ({
      name: 'side-run',
      order: -Number.MAX_VALUE,
      async run(run: Run) {
        result = await work(run);
        return run.receipt({ status: 'done' });
      },
    }));
  const conversation = runtime.open({ provide: [...provide, intercept] });
  await conversation.send({ ...request, prompt: '' }).finally(() => conversation.close());
  return result as T;
}
