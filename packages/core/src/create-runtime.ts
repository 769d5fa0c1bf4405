import { container } from 'tsyringe';
import { AgentCatalog } from './catalog.ts';
import { API_VERSION, slots, type Environment, type Host, type Plugin, type PluginUse } from './contract/plugin.ts';
import { runtimeSlot, type Runtime } from './contract/runtime.ts';
import { OpenConversation } from './conversation.ts';
import { messageOf, TroupeError } from './errors.ts';
import { Registry } from './registry.ts';
import { findMismatch } from './schema.ts';

type Pair = readonly [Plugin, unknown];

/** Sets the plugins up in order, each followed by those that it brings. One that cannot be set up throws: it might have been a gate. */
export function createRuntime(environment: Environment, uses: readonly PluginUse[]): Runtime {
  const registry = new Registry(container.createChildContainer(), environment);
  const agents = registry.container.resolve(AgentCatalog);
  registry.container.registerInstance(AgentCatalog, agents);

  const pairs = withBrought(uses.map(pairOf));
  const everyConversation = new OpenConversation(registry);
  const runtime: Runtime = {
    environment,
    agents,
    plugins: pairs.map(([plugin, options]) => ({ name: plugin.name, adds: setUp(plugin, options, registry) })),
    all: (slot) => registry.all(slot),
    find: (slot) => registry.find(slot),
    get: (slot) => registry.get(slot),
    open: (options) => everyConversation.open(options),
    inspect({ provide, ...options }, work) {
      const conversation = everyConversation.open({ provide });
      return conversation.inspect({ ...options, prompt: '' }, work).finally(() => conversation.close());
    },
    close: () => everyConversation.close(),
  };
  registry.add(runtimeSlot, () => runtime);
  return runtime;
}

function withBrought(listed: readonly Pair[]): Pair[] {
  const met = new Set(listed.map(([plugin]) => plugin));
  const pairs = listed.filter(([, options]) => options !== false);
  refuseNamesakes(pairs.map(([plugin]) => plugin.name));
  const withOwn = (pair: Pair): Pair[] => {
    const brought = (pair[0].brings ?? []).map(pairOf).filter(([plugin]) => !met.has(plugin));
    for (const [plugin] of brought) met.add(plugin);
    return [pair, ...brought.flatMap(withOwn)];
  };
  return pairs.flatMap(withOwn);
}

function pairOf(use: PluginUse): Pair {
  return (Array.isArray(use) ? use : [use, {}]) as Pair;
}

function refuseNamesakes(names: readonly string[]): void {
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined) throw new TroupeError('bad-plugin', `Two plugins are named "${twice}". Remove one.`);
}

function setUp(plugin: Plugin, options: unknown, registry: Registry): Runtime['plugins'][0]['adds'] {
  const fault = (problem: string, cause?: unknown): TroupeError =>
    new TroupeError('bad-plugin', `The plugin "${plugin.name}" ${problem}`, { cause });
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw TroupeError.is(error) ? error : fault(`failed: ${messageOf(error)}. Update it, or remove it.`, error);
    }
  };
  if (plugin.apiVersion !== API_VERSION) {
    throw fault(`has apiVersion ${plugin.apiVersion}, and this Troupe needs ${API_VERSION}. Update the older one.`);
  }
  const mismatch = plugin.options && findMismatch(plugin.options, options);
  if (mismatch) throw fault(`has invalid options. ${mismatch} Correct them under "plugins" in the configuration.`);

  const adds: { slot: string; get: () => unknown }[] = [];
  const host: Host = {
    environment: registry.environment,
    slots,
    add(slot, factory) {
      let made: ReturnType<typeof factory> | undefined;
      const get = (): ReturnType<typeof factory> => (made ??= guarded(() => factory(registry)));
      adds.push({ slot: slot.name, get });
      registry.add(slot, get);
    },
  };
  guarded(() => plugin.setup(host, options));
  return adds;
}
