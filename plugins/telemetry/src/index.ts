import { API_VERSION, phases, slots, type Environment, type Plugin } from '@troupejs/core';
import { secretsSlot } from '@troupejs/kit/contracts';
import type { Tracing } from './tracing.ts';

/** The `OTEL_*` variables alone switch nothing on, because they are often set for other programs. */
function isOn({ env, settings }: Environment): boolean {
  const wish = env.TROUPE_TELEMETRY?.trim();
  const isWanted = wish ? /^(1|true|yes|on)$/i.test(wish) : settings.telemetry === true;
  const isDisabled =
    env.OTEL_SDK_DISABLED?.trim().toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER?.trim() === 'none';
  return isWanted && !isDisabled;
}

export default {
  name: 'telemetry',
  apiVersion: API_VERSION,
  setup(host) {
    if (!isOn(host.environment)) return;
    let loading: Promise<Tracing> | undefined;
    const tracing = (): Promise<Tracing> =>
      (loading ??= import('./tracing.ts').then(({ Tracing }) => new Tracing(host.environment)));

    host.add(secretsSlot, () => ({ variables: ['OTEL_EXPORTER_OTLP_HEADERS', 'OTEL_EXPORTER_OTLP_TRACES_HEADERS'] }));
    host.add(slots.middleware, () => ({
      name: 'telemetry',
      order: phases.record,
      run: async (run, next) => (await tracing()).run(run, next),
      tool: async (call, run, next) => (await tracing()).tool(call, run, () => next(call)),
    }));
    host.add(slots.middleware, () => ({
      name: 'telemetry-requests',
      // Inside the retries, so that each attempt has a span, which names the model that it went to.
      order: phases.send + 10,
      model: async (request, run, next) => (await tracing()).request(request, run, () => next(request)),
    }));
  },
} satisfies Plugin;
