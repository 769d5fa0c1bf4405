import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import type { AgentApp, InitializeResponse, SessionModeState } from '@agentclientprotocol/sdk';
import { TroupeError, type Runtime } from '@troupejs/core';
import { mcpStatusSlot, sessionStoreSlot, type CommandContext } from '@troupejs/kit/contracts';
import type { Session } from './session.ts';
import { Sessions } from './sessions.ts';

/** Answers one editor on standard input and output, until it hangs up. */
export async function serve(context: CommandContext): Promise<number> {
  const { runtime, terminal, signal } = context;
  if (context.runOptions.resume !== undefined) {
    throw new TroupeError('usage', 'The editor chooses what to resume. Leave out --resume and --continue.');
  }
  // One line that a plugin logs to standard output would break the protocol.
  globalThis.console = new Console(terminal.stderr);

  const sessions = new Sessions(context);
  const stream = ndJsonStream(
    Writable.toWeb(terminal.stdout as Writable) as WritableStream<Uint8Array>,
    Readable.toWeb(terminal.stdin as Readable) as ReadableStream<Uint8Array>,
  );
  const connection = createAgent(runtime, sessions).connect(stream);
  signal.addEventListener('abort', () => connection.close());
  await connection.closed;
  await sessions.closeAll();
  return signal.aborted ? 130 : 0;
}

function createAgent(runtime: Runtime, sessions: Sessions): AgentApp {
  return agent({ name: 'troupe' })
    .onRequest('initialize', ({ params }) => {
      sessions.hasForms = Boolean(params.clientCapabilities?.elicitation?.form);
      return introduce(runtime);
    })
    .onRequest('session/new', async ({ params, client }) => {
      const session = await sessions.open(params, client);
      return { sessionId: session.id, modes: await present(session) };
    })
    .onRequest('session/load', async ({ params, client }) => {
      const session = await sessions.open(params, client);
      await session.replay();
      return { modes: await present(session) };
    })
    .onRequest('session/resume', async ({ params, client }) => {
      return { modes: await present(await sessions.open(params, client)) };
    })
    .onRequest('session/list', async ({ params }) => ({ sessions: await sessions.saved(params.cwd ?? undefined) }))
    .onRequest('session/close', ({ params }) => sessions.close(params.sessionId))
    .onRequest('session/set_mode', ({ params }) => sessions.get(params.sessionId).selectAgent(params.modeId))
    .onRequest('session/prompt', ({ params, signal }) => sessions.get(params.sessionId).prompt(params.prompt, signal))
    .onNotification('session/cancel', ({ params }) => sessions.find(params.sessionId)?.cancel());
}

async function present(session: Session): Promise<SessionModeState> {
  const modes = await session.modes();
  session.offerCommandsSoon();
  return modes;
}

function introduce(runtime: Runtime): InitializeResponse {
  const [saves, bridges] = [Boolean(runtime.find(sessionStoreSlot)), Boolean(runtime.find(mcpStatusSlot))];
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  return {
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'troupe', title: 'Troupe', version },
    authMethods: [],
    agentCapabilities: {
      loadSession: saves,
      promptCapabilities: { image: true, embeddedContext: true },
      mcpCapabilities: { http: bridges, sse: bridges },
      sessionCapabilities: { close: {}, ...(saves && { list: {}, resume: {} }) },
    },
  };
}
