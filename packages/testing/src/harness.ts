import { createRuntime, slots } from '@troupejs/core';
import type { AgentDefinition, ModelRequest, PluginUse, Receipt, RunEvent, RunRequest } from '@troupejs/core';
import type { Conversation, Runtime, Settings } from '@troupejs/core';
import { trustSlot, userSlot, type TrustRequest, type User } from '@troupejs/kit/contracts';
import { models } from '@troupejs/kit/models';
import { textOf } from '@troupejs/kit/text';
import { createScriptProvider, type Script } from '@troupejs/provider-script';
import { testAgent, testPlugin } from './fixtures.ts';
import { createWorkspace, onCleanUp, type Files, type Workspace } from './workspace.ts';

export interface HarnessOptions {
  readonly plugins: readonly PluginUse[];
  readonly files?: Files;
  readonly workspace?: Workspace;
  /** A folder of the project to start in. */
  readonly cwd?: string;
  /** Played by `scripted/model`, which is the configured model unless `settings` names another. */
  readonly script?: Script;
  /** Omitted: one agent, `test:agent`, with every tool. The first is the default when no format has one. */
  readonly agents?: readonly AgentDefinition[];
  readonly settings?: Settings;
  /** Added to `PATH` and `HOME`, which are all that the runtime otherwise has. */
  readonly env?: Readonly<Record<string, string>>;
  readonly trusted?: boolean;
  readonly user?: User;
}

export interface RunRecord {
  readonly receipt: Receipt;
  readonly events: readonly RunEvent[];
  /** The result of each call in the tree, in the order that they joined a history. */
  readonly results: readonly { readonly name: string; readonly text: string; readonly isError: boolean }[];
  readonly notices: readonly string[];
}

export interface Harness {
  readonly runtime: Runtime;
  readonly workspace: Workspace;
  readonly conversation: Conversation;
  /** Every request that the scripted model has received. */
  readonly requests: readonly ModelRequest[];
  /** Sends one more message in `conversation`. */
  readonly run: (request?: Partial<RunRequest>) => Promise<RunRecord>;
}

/** The real runtime with the given plugins, in a temporary workspace, on a scripted model. */
export function createHarness(options: HarnessOptions): Harness {
  const { script = ['Done.'], agents = [testAgent()], trusted = false, user } = options;
  const workspace = options.workspace ?? createWorkspace();
  workspace.write(options.files ?? {});
  const requests: ModelRequest[] = [];
  const held = new Map<string, TrustRequest>();

  const stage = testPlugin('harness', (host) => {
    const player = createScriptProvider(() => script, 'scripted');
    const preferred = agents[0] && { name: agents[0].id, rank: Infinity };
    host.add(slots.loader, () => ({ format: 'test', load: async () => ({ agents, diagnostics: [], preferred }) }));
    host.add(slots.provider, () => ({
      ...player,
      stream(request: ModelRequest) {
        requests.push(request);
        return player.stream(request);
      },
    }));
    host.add(trustSlot, () => ({
      allows(request: TrustRequest) {
        if (!trusted) held.set(request.summary, request);
        return trusted;
      },
      held: () => [...held.values()],
      approve: () => Promise.reject(new Error('A harness stores no trust. Pass `trusted: true`.')),
    }));
    if (user) host.add(userSlot, () => user);
  });

  const { home } = workspace;
  const env = { PATH: process.env.PATH, HOME: home, ...options.env };
  const settings = { model: 'scripted/model', ...options.settings };
  const environment = { cwd: workspace.path(options.cwd ?? '.'), projectRoot: workspace.cwd, home, env, settings };
  const runtime = createRuntime(environment, [models, stage, ...options.plugins]);
  onCleanUp(() => runtime.close());
  const conversation = runtime.open();
  return { runtime, workspace, conversation, requests, run: (request) => record(conversation, request) };
}

/** Sends a message, and keeps all that comes of it. */
export async function record(conversation: Conversation, request: Partial<RunRequest> = {}): Promise<RunRecord> {
  const events: RunEvent[] = [];
  const receipt = await conversation.send({
    prompt: 'Go.',
    ...request,
    onEvent(event, source) {
      events.push(event);
      request.onEvent?.(event, source);
    },
  });
  const results = events
    .flatMap((event) => (event.type === 'message' && event.message.role === 'tool' ? event.message : []))
    .map((message) => ({ name: message.name, text: textOf(message), isError: message.isError ?? false }));
  const notices = events.flatMap((event) => (event.type === 'notice' ? event.message : []));
  return { receipt, events, results, notices };
}
