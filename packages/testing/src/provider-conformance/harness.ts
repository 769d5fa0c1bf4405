import { slots, type AgentDefinition, type PluginUse, type Tool } from '@troupejs/core';
import type { Limits, ProviderSettings } from '@troupejs/kit/contracts';
import { allowEverything, testAgent, testPlugin } from '../fixtures.ts';
import { createHarness, type Harness, type HarnessOptions } from '../harness.ts';
import { MOCK_KEY, startModelServer, type MockTurn, type ModelServer, type Wire } from '../model-server/index.ts';

export interface ProviderExample {
  readonly plugin: PluginUse;
  /** `PROVIDER/ID`, of a model that reasons. The provider must honour `baseUrl` and `apiKeyEnv` under `providers`. */
  readonly model: string;
  /** The protocol that it speaks, such as `chatWire`. */
  readonly wire: () => Wire;
}

export interface ProviderHarnessOptions extends Pick<HarnessOptions, 'env'> {
  readonly provider?: ProviderSettings;
  readonly limits?: Partial<Limits>;
  readonly agent?: Partial<AgentDefinition>;
  readonly tools?: readonly Tool[];
}

export interface ProviderHarness extends Harness {
  readonly server: ModelServer;
  /** The arguments of each call of the tool `note` that ran. It returns its `text`. */
  readonly notes: readonly unknown[];
}

/** The real runtime with one provider, pointed at a strict mock of its service. */
export async function createProviderHarness(
  { plugin, model, wire }: ProviderExample,
  turns: readonly MockTurn[],
  { provider, limits, agent, tools = [], env }: ProviderHarnessOptions = {},
): Promise<ProviderHarness> {
  const server = await startModelServer(wire(), turns);
  const notes: unknown[] = [];
  const note: Tool<{ text?: string }> = {
    name: 'note',
    description: 'Takes a note.',
    parameters: { type: 'object', properties: { text: { type: 'string' } } },
    can: [],
    run(input) {
      notes.push(input);
      return input.text ?? '';
    },
  };
  const toolbox = testPlugin('toolbox', (host) => [note, ...tools].forEach((tool) => host.add(slots.tool, () => tool)));
  const providers = {
    [model.slice(0, model.indexOf('/'))]: { baseUrl: server.url, apiKeyEnv: 'MOCK_KEY', ...provider },
  };
  const harness = createHarness({
    plugins: [plugin, toolbox, allowEverything],
    agents: [testAgent('agent', agent)],
    settings: { model, providers, limits },
    env: { MOCK_KEY, ...env },
  });
  return { ...harness, server, notes };
}

export type ProviderCheck = (
  start: (turns: readonly MockTurn[], options?: ProviderHarnessOptions) => Promise<ProviderHarness>,
) => Promise<void>;
