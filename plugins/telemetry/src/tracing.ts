import { AsyncLocalStorage } from 'node:async_hooks';
import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Context, Span, SpanOptions } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { messageOf, ModelError, TroupeError } from '@troupejs/core';
import type { Environment, ModelReply, ModelRequest, Receipt, Run, ToolCall, ToolResult } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { warnOnce } from '@troupejs/kit/tools';
import { finishReasonOf, ofCall, ofReceipt, ofReply, ofRequest, ofRun, toMessage, toPart } from './conventions.ts';
import { openPipeline, type Pipeline } from './pipeline.ts';

/** One trace for each top-level run: a span for every agent, request and call below it. */
export class Tracing {
  /** What is under way. Through it, a subagent comes to lie below the call that started it. */
  private readonly current = new AsyncLocalStorage<Context>();
  private readonly pipeline: Pipeline;
  private readonly outermost: Context;
  private readonly withContent: boolean;

  constructor(environment: Environment) {
    const { TRACEPARENT: traceparent, TRACESTATE: tracestate, ...env } = environment.env;
    this.pipeline = openPipeline(environment);
    this.outermost = new W3CTraceContextPropagator().extract(
      ROOT_CONTEXT,
      { traceparent, tracestate },
      defaultTextMapGetter,
    );
    this.withContent = /^(true|span_only|span_and_event)$/i.test(
      env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ?? '',
    );
  }

  async run(run: Run, next: () => Promise<Receipt>): Promise<Receipt> {
    const traced = (): Promise<Receipt> =>
      this.inSpan(`invoke_agent ${run.agent.name}`, { attributes: ofRun(run, run.model) }, run, async (span) => {
        const receipt = await next();
        // A command or a stand-in may have changed the agent or the model since.
        span.updateName(`invoke_agent ${run.agent.name}`);
        span.setAttributes({ ...ofRun(run, run.model), ...ofReceipt(receipt) });
        if (receipt.status !== 'done') this.fail(span, run, receipt.status, receipt.reason);
        return receipt;
      });
    if (run.parent) return traced();
    try {
      return await this.current.run(this.outermost, traced);
    } finally {
      const problem = await this.pipeline.flush();
      if (problem) warnOnce(run, problem);
    }
  }

  request(request: ModelRequest, run: Run, next: () => Promise<ModelReply>): Promise<ModelReply> {
    const options = { kind: SpanKind.CLIENT, attributes: ofRequest(request, run) };
    return this.inSpan(`chat ${request.model.id}`, options, run, async (span) => {
      this.addContent(span, run, 'gen_ai.system_instructions', () => [{ type: 'text', content: request.system }]);
      this.addContent(span, run, 'gen_ai.input.messages', () => request.messages.map(toMessage));
      const reply = await next();
      span.setAttributes(ofReply(reply));
      this.addContent(span, run, 'gen_ai.output.messages', () => [
        { role: 'assistant', parts: reply.content.map(toPart), finish_reason: finishReasonOf(reply) },
      ]);
      return reply;
    });
  }

  tool(call: ToolCall, run: Run, next: () => Promise<ToolResult>): Promise<ToolResult> {
    return this.inSpan(`execute_tool ${call.name}`, { attributes: ofCall(call) }, run, async (span) => {
      this.addContent(span, run, 'gen_ai.tool.call.arguments', () => call.input);
      const result = await next();
      this.addContent(span, run, 'gen_ai.tool.call.result', () => textOf(result));
      if (result.isError) this.fail(span, run, 'tool_error', textOf(result));
      return result;
    });
  }

  private async inSpan<T>(name: string, options: SpanOptions, run: Run, work: (span: Span) => Promise<T>): Promise<T> {
    const parent = this.current.getStore() ?? this.outermost;
    const span = this.pipeline.tracer.startSpan(name, options, parent);
    try {
      return await this.current.run(trace.setSpan(parent, span), work, span);
    } catch (error) {
      const type = ModelError.is(error) ? error.kind : TroupeError.is(error) ? error.code : '_OTHER';
      this.fail(span, run, type, messageOf(error));
      throw error;
    } finally {
      span.end();
    }
  }

  /** A reason may quote a prompt, a command or a file, so it counts as content. */
  private fail(span: Span, { services }: Run, type: string, reason = ''): void {
    span.setAttribute('error.type', type);
    span.setStatus({
      code: SpanStatusCode.ERROR,
      message: this.withContent ? maskSecrets(services, reason) : undefined,
    });
  }

  private addContent(span: Span, { services }: Run, name: string, content: () => unknown): void {
    if (this.withContent) span.setAttribute(name, maskSecrets(services, JSON.stringify(content() ?? null)));
  }
}
