import type { Tracer } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { messageOf, TroupeError, type Environment } from '@troupejs/core';

const EXPORTERS = new Map([
  ['http/protobuf', ProtobufExporter],
  ['http/json', JsonExporter],
]);
const USUAL_ENDPOINT = 'http://localhost:4318';
/** The end of a run waits for the export, and the SDK's own ten seconds are long for a collector that is down. */
const TIMEOUT_MS = 3000;

export interface Pipeline {
  readonly tracer: Tracer;
  /** Sends what is waiting. If any spans were lost since it was last called, it says why. */
  flush(): Promise<string | undefined>;
}

export function openPipeline({ env }: Environment): Pipeline {
  const url = addressIn(env);
  const exporter = exporterFor(url, env);
  const sending = new Set<Promise<void>>();
  let failure: unknown;
  const watched: SpanExporter = {
    export(spans, done) {
      const sent = new Promise<void>((resolve) =>
        exporter.export(spans, (result) => {
          failure ??= result.error;
          done(result);
          resolve();
        }),
      );
      sending.add(sent);
      void sent.then(() => sending.delete(sent));
    },
    shutdown: () => exporter.shutdown(),
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'troupe' }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(watched)],
  });
  return {
    tracer: provider.getTracer('@troupejs/telemetry'),
    async flush() {
      await provider.forceFlush().catch((error: unknown) => (failure ??= error));
      await Promise.all(sending);
      const cause = failure;
      failure = undefined;
      if (cause === undefined) return undefined;
      return `The trace was not sent to ${url.origin}: ${messageOf(cause)}. Check the collector, and OTEL_EXPORTER_OTLP_ENDPOINT.`;
    },
  };
}

/** The SDK would take its usual address in place of one that it cannot read. */
function addressIn(env: Environment['env']): URL {
  const whole = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim();
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim() || USUAL_ENDPOINT;
  const address = whole || `${base.replace(/\/$/, '')}/v1/traces`;
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  const name = whole ? 'OTEL_EXPORTER_OTLP_TRACES_ENDPOINT' : 'OTEL_EXPORTER_OTLP_ENDPOINT';
  throw new TroupeError('bad-telemetry', `${name} is not an address. Write it like ${USUAL_ENDPOINT}.`);
}

function exporterFor(url: URL, env: Environment['env']): SpanExporter {
  const setting = (name: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_TRACES_${name}`]?.trim() || env[`OTEL_EXPORTER_OTLP_${name}`]?.trim() || undefined;
  const exporters = env.OTEL_TRACES_EXPORTER?.trim() || 'otlp';
  if (!/\botlp\b/.test(exporters)) {
    throw new TroupeError(
      'bad-telemetry',
      `OTEL_TRACES_EXPORTER is "${exporters}". Troupe has only "otlp" and "none".`,
    );
  }
  const protocol = setting('PROTOCOL') ?? 'http/protobuf';
  const Exporter = EXPORTERS.get(protocol);
  if (Exporter) return new Exporter({ url: url.href, timeoutMillis: setting('TIMEOUT') ? undefined : TIMEOUT_MS });
  const message = `Troupe cannot send traces by "${protocol}". Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json, and use the collector's HTTP port.`;
  throw new TroupeError('bad-telemetry', message);
}
