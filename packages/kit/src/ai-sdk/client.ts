import type { LanguageModelV3, SharedV3Warning } from '@ai-sdk/provider';
import { ModelError, type ModelEvent, type ModelRequest } from '@troupejs/core';
import { DEFAULT_LIMITS } from '../contracts/index.ts';
import { createSend, type Send } from '../http/fetch.ts';
import { hinted } from '../models/hints.ts';
import { prepareCall } from './call.ts';
import { explain } from './explain.ts';
import { readFailure } from './failure.ts';
import { Omissions } from './omissions.ts';
import type { CallOptions, AnyExchange, StreamPart } from './protocol.ts';
import { ReplyBuilder } from './reply.ts';
import type { Service } from './service.ts';
import { SilenceTimer } from './silence.ts';
import { Wire } from './wire.ts';

/** Without a reason of its own, each abort would make an exception, with its stack. */
const OVER = 'The attempt is over.';

/** Sends one service's requests, one attempt each. */
export class Client {
  private readonly send: Send;
  private readonly warned = new Set<string>();
  private readonly omissions = new Map<string, Omissions>();
  private hasAnswered = false;
  /** A helper's key that has worked and then fails has probably expired. */
  private keyHasWorked = false;

  constructor(private readonly service: Service) {
    this.send = createSend({ env: service.env, mayRepeat: true });
  }

  async *stream(whole: ModelRequest): AsyncIterable<ModelEvent> {
    const { service } = this;
    const { model, signal } = whole;
    const facts = service.models.factsOf(model.id);
    const omissions = this.omissionsFor(whole);
    const builder = new ReplyBuilder(whole, facts.price);
    const attempt = new AbortController();
    const stop = (): void => attempt.abort();
    const { limits } = service.services.environment.settings;
    const silence = new SilenceTimer(limits?.idleTimeoutSeconds ?? DEFAULT_LIMITS.idleTimeoutSeconds, stop);
    signal.addEventListener('abort', stop);
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    let [request, exchange]: [ModelRequest, AnyExchange | undefined] = [whole, undefined];
    try {
      request = await omissions.applyTo(whole, facts, warn);
      const onBytes = (): void => silence.sawBytes();
      const wire = new Wire(this.send, () => ({ ...exchange, query: service.route?.query, onBytes }));
      const call = await prepareCall(request, { service, omissions, fetch: wire.fetch, warn });
      exchange = await service.protocol.connect(call);
      signal.throwIfAborted();
      const groups =
        'doStream' in exchange.model
          ? throughSdk(exchange.model, { ...call.options, ...exchange.options, abortSignal: attempt.signal })
          : wire.stream(exchange.model, attempt.signal);
      for await (const parts of groups) {
        yield* builder.count(exchange.counted?.());
        for (const part of parts) {
          if (isContent(part)) silence.sawContent();
          if (part.type === 'stream-start') part.warnings.map(describeWarning).forEach(warn);
          for (const event of builder.add(part)) yield event;
        }
      }
      const built = builder.build();
      const reply = exchange.finish?.(built, builder.reason) ?? built;
      omissions.settle();
      this.hasAnswered = this.keyHasWorked = true;
      yield* this.announce(request, warnings);
      yield { type: 'finish', reply };
    } catch (error) {
      signal.throwIfAborted();
      yield* builder.count(exchange?.counted?.());
      throw silence.failure(model.name) ?? this.toModelError(error, request, exchange);
    } finally {
      silence.stop();
      signal.removeEventListener('abort', stop);
      attempt.abort(OVER);
    }
  }

  /** What can be put right is noted, so that the next attempt differs. */
  private toModelError(error: unknown, request: ModelRequest, exchange: AnyExchange | undefined): ModelError {
    const { service } = this;
    const failure = readFailure(error, service);
    const explained = explain(failure, request.model, service, this.hasAnswered);
    const amend = (how: string): ModelError =>
      hinted('amended', new ModelError('transient', `${request.model.name} answered: ${failure.message} ${how}`));
    if (failure.status === 401 && service.keys.helper && this.keyHasWorked) {
      this.keyHasWorked = false;
      service.keys.helper.forget();
      return amend('Asking the key helper for a new key.');
    }
    const mayBeRefusal = explained.kind !== 'overflow' && [400, 404, 422, 500].includes(failure.status ?? 0);
    const leftOut = mayBeRefusal ? this.omissionsFor(request).learn(failure, request, exchange?.optional) : [];
    return leftOut.length > 0 ? amend(`Leaving out: ${leftOut.join(', ')}.`) : explained;
  }

  private omissionsFor({ session, purpose, model }: ModelRequest): Omissions {
    const key = JSON.stringify([session, purpose, model.id]);
    const omissions = this.omissions.get(key) ?? new Omissions();
    this.omissions.set(key, omissions);
    return omissions;
  }

  private *announce({ model, purpose }: ModelRequest, warnings: readonly string[]): Iterable<ModelEvent> {
    for (const message of warnings.map((warning) => `${model.name}: ${warning}`)) {
      if (purpose !== undefined || this.warned.has(message)) continue;
      this.warned.add(message);
      yield { type: 'warning', message };
    }
  }
}

async function* throughSdk(model: LanguageModelV3, options: CallOptions): AsyncIterable<Iterable<StreamPart>> {
  for await (const part of (await model.doStream(options)).stream) yield [part];
}

/** Keep-alives are comments or pings, which the SDK drops, or deltas with nothing in them. */
function isContent(part: StreamPart): boolean {
  return 'delta' in part ? part.delta !== '' : !['stream-start', 'response-metadata'].includes(part.type);
}

function describeWarning(warning: SharedV3Warning): string {
  return 'message' in warning ? warning.message : (warning.details ?? `${warning.feature} is not supported.`);
}
