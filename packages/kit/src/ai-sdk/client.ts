import type { JSONObject, LanguageModelV3StreamPart, SharedV3Warning } from '@ai-sdk/provider';
import { ModelError, type ModelEvent, type ModelRequest } from '@troupejs/core';
import { DEFAULT_LIMITS } from '../contracts/index.ts';
import { createSend, type Send } from '../http/fetch.ts';
import { clampEffort, isEffortChosen } from './facts.ts';
import { explain, readFailure } from './failure.ts';
import { isImage, toPrompt } from './prompt.ts';
import type { Call, CallOptions, Exchange, ModelFacts } from './protocol.ts';
import { ReplyBuilder } from './reply.ts';
import type { Service } from './service.ts';
import { toFunctionTool } from './tool-schema.ts';
import { searchOf } from './web-search.ts';
import { wireFor } from './wire.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Sends one service's requests through the SDK, one attempt each. */
export class Client {
  private readonly send: Send;
  private readonly warned = new Set<string>();
  /** For each conversation, model and feature: how long the history was when the service turned the feature down. */
  private readonly refusals = new Map<string, number>();

  constructor(private readonly service: Service) {
    this.send = createSend({ env: service.services.environment.env, mayRepeat: true });
  }

  async *stream(request: ModelRequest): AsyncIterable<ModelEvent> {
    const { limits } = this.service.services.environment.settings;
    const seconds = limits?.idleTimeoutSeconds ?? DEFAULT_LIMITS.idleTimeoutSeconds;
    const attempt = new AbortController();
    const stop = (): void => attempt.abort();
    const idle = setTimeout(stop, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    request.signal.addEventListener('abort', stop);
    const warnings: string[] = [];
    let exchange: Exchange | undefined;
    try {
      const call = this.prepare(
        request,
        wireFor(this.send, () => exchange),
        warnings,
      );
      exchange = await this.service.protocol.connect(call);
      request.signal.throwIfAborted();
      const { stream } = await exchange.model.doStream({
        ...call.options,
        ...exchange.options,
        abortSignal: attempt.signal,
      });
      const builder = new ReplyBuilder(request);
      for await (const part of stream) {
        if (isProgress(part)) idle.refresh();
        if (part.type === 'stream-start') warnings.push(...part.warnings.map(describeWarning));
        const event = builder.add(part);
        if (event) yield event;
      }
      const built = builder.build(call.facts.price);
      const reply = exchange.finish?.(built, builder.reason) ?? built;
      yield* this.announce(request, warnings);
      yield { type: 'finish', reply };
    } catch (error) {
      request.signal.throwIfAborted();
      if (!attempt.signal.aborted) throw this.toModelError(error, request, exchange);
      const advice = 'If it is only slow, raise "limits.idleTimeoutSeconds".';
      throw new ModelError('transient', `${request.model.name} sent nothing for ${seconds} s. ${advice}`);
    } finally {
      clearTimeout(idle);
      request.signal.removeEventListener('abort', stop);
      stop();
    }
  }

  private prepare(request: ModelRequest, fetch: typeof globalThis.fetch, warnings: string[]): Call {
    const { service } = this;
    const { id } = request.model;
    const facts = service.factsOf(id);
    const effort = isEffortChosen(request.effort) ? clampEffort(request.effort, facts.efforts) : undefined;
    if (isEffortChosen(request.effort) && effort !== request.effort) {
      const instead = effort
        ? `"${effort}" is used`
        : `List its levels under "providers.${service.name}.models.${id}.efforts"`;
      warnings.push(`the effort "${request.effort}" is not one that it is known to take. ${instead}.`);
    }
    return {
      request,
      id,
      connection: {
        apiKey: service.key ?? '',
        baseURL: service.baseUrl,
        headers: { ...service.settings.headers },
        fetch,
      },
      keyVariable: service.keyVariable,
      env: service.services.environment.env,
      switches: service.settings.options ?? {},
      facts,
      effort,
      options: this.toCallOptions(request, facts, warnings),
      refused: (feature) => this.refusedUpTo(request, feature) > 0,
      warn: (message) => void warnings.push(message),
    };
  }

  private toCallOptions(request: ModelRequest, facts: ModelFacts, warnings: string[]): CallOptions {
    const { protocol } = this.service;
    const prompt = toPrompt(request, {
      imagesInResults: protocol.imagesInResults ?? false,
      imagesFrom: this.refusedUpTo(request, 'images'),
      replayFrom: this.refusedUpTo(request, 'replay'),
    });
    const common = { prompt, maxOutputTokens: facts.maxOutput, ...request.sampling };
    const query = searchOf(request);
    const search = query && protocol.searchTool?.(query);
    if (search) return { ...common, tools: [{ type: 'provider', name: 'web_search', ...search }] };
    const own = { ...request.options } as JSONObject;
    for (const name of protocol.reservedOptions?.filter((each) => each in own) ?? []) {
      warnings.push(`an agent may not set the model option "${name}". It is ignored.`);
      delete own[name];
    }
    const providerOptions = { [protocol.name]: own };
    if (request.tools.length === 0) return { ...common, providerOptions };
    const toolChoice = request.textOnly ? { type: 'none' as const } : undefined;
    return { ...common, providerOptions, tools: request.tools.map(toFunctionTool), toolChoice };
  }

  /** A refusal of something optional is noted, so that the retry goes without it. */
  private toModelError(error: unknown, request: ModelRequest, exchange: Exchange | undefined): ModelError {
    const failure = readFailure(error, this.service);
    const explained = explain(failure, request.model, this.service);
    const mayBeRefusal = explained.kind !== 'overflow' && [400, 404, 422, 500].includes(failure.status ?? 0);
    const recent = request.messages.slice(this.refusedUpTo(request, 'images'));
    const images = recent.some(({ content }) => content.some(isImage)) ? /image/i : undefined;
    const features = Object.entries({ images, ...exchange?.optional })
      .filter(
        ([feature, sign]) =>
          sign?.test(failure.message) && this.refusedUpTo(request, feature) < request.messages.length,
      )
      .map(([feature]) => feature);
    if (!mayBeRefusal || features.length === 0) return explained;
    for (const feature of features) this.refusals.set(refusalKey(request, feature), request.messages.length);
    const message = `${request.model.name} answered: ${failure.message} Leaving out: ${features.join(', ')}.`;
    return new ModelError('transient', message, { retryAfterMs: 0 });
  }

  private refusedUpTo(request: ModelRequest, feature: string): number {
    const key = refusalKey(request, feature);
    // A history that has been compacted since no longer holds what was refused.
    if ((this.refusals.get(key) ?? 0) > request.messages.length) this.refusals.delete(key);
    return this.refusals.get(key) ?? 0;
  }

  private *announce({ model, purpose }: ModelRequest, warnings: readonly string[]): Iterable<ModelEvent> {
    for (const message of warnings.map((warning) => `${model.name}: ${warning}`)) {
      if (purpose !== undefined || this.warned.has(message)) continue;
      this.warned.add(message);
      yield { type: 'warning', message };
    }
  }
}

function refusalKey({ session, purpose, model }: ModelRequest, feature: string): string {
  return JSON.stringify([session, purpose, model.id, feature]);
}

/** Keep-alives are comments or pings, which the SDK drops, or deltas with nothing in them. */
function isProgress(part: LanguageModelV3StreamPart): boolean {
  return !('delta' in part) || part.delta !== '';
}

function describeWarning(warning: SharedV3Warning): string {
  return 'message' in warning ? warning.message : (warning.details ?? `${warning.feature} is not supported.`);
}
