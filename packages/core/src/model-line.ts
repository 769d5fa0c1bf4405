import type { Middleware, ModelReply, ModelRequest, Run } from './contract/index.ts';
import { ModelError } from './errors.ts';
import { chain } from './middleware.ts';
import { unlessAborted } from './waiting.ts';

export type OutgoingRequest = Omit<ModelRequest, 'model' | 'agent' | 'session' | 'signal'>;

/** One run's way to its model: through the middleware, to a provider's stream, and out as events. */
export class ModelLine {
  /** What has arrived of the answer that is being written. It is empty between answers. */
  unfinished = '';

  constructor(
    private readonly run: Run,
    private readonly middleware: readonly Middleware[],
  ) {}

  send(request: OutgoingRequest): Promise<ModelReply> {
    const { run } = this;
    const through = chain<ModelRequest, ModelReply>(
      this.middleware,
      (layer, each, next) => layer.model?.(each, run, next),
      (each) => this.attempt(each),
    );
    return through({
      model: run.model,
      ...request,
      agent: run.agent.id,
      session: run.conversation.id,
      signal: run.signal,
    });
  }

  private async attempt(request: ModelRequest): Promise<ModelReply> {
    const { run } = this;
    const { model, purpose, signal } = request;
    const isAnswer = purpose === undefined;
    let spent: Pick<ModelReply, 'usage' | 'costUsd'> | undefined;

    const read = async (): Promise<ModelReply> => {
      signal.throwIfAborted();
      for await (const event of model.provider.stream(request)) {
        signal.throwIfAborted();
        if (event.type === 'finish') {
          spent = event.reply;
          return { ...event.reply, model: model.name };
        }
        if (event.type === 'usage') spent = event;
        else if (event.type === 'warning') run.emit({ type: 'notice', severity: 'warning', message: event.message });
        else if (isAnswer) {
          if (event.type === 'delta' && event.kind === 'text') this.unfinished += event.text;
          run.emit(event);
        }
      }
      throw new ModelError('transient', `The reply from ${model.name} was cut off before its end.`);
    };

    try {
      return await unlessAborted(run.signal, read());
    } finally {
      if (isAnswer && !run.signal.aborted) this.unfinished = '';
      if (spent) run.emit({ type: 'usage', model: model.name, usage: spent.usage, costUsd: spent.costUsd, purpose });
    }
  }
}
