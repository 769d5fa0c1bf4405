import { Console } from 'node:console';
import { createRequire } from 'node:module';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ProtocolError, ProtocolErrorCode, Server, type McpRequestContext } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { printer, refuseSessionFlags, type CommandContext } from '@troupejs/kit/contracts';
import { didYouMean } from '@troupejs/kit/text';
import { answerCall, type Line } from './call.ts';
import { describeTool, offeredAgents } from './offer.ts';
import { failure, masked } from './result.ts';
import { Rounds } from './rounds.ts';
import { standingLine } from './standing-line.ts';

const LARGEST_MESSAGE = 32 * 1024 * 1024;

/** Answers one host on standard input and output, until it hangs up. */
export async function serve(context: CommandContext): Promise<number> {
  const { terminal, signal, runOptions } = context;
  refuseSessionFlags(runOptions, 'call');
  // One line that a plugin logs to standard output would break the protocol.
  globalThis.console = new Console(terminal.stderr);
  const print = printer(context);
  if ((await offeredAgents(context)).size === 0) {
    print.warning('No agent of this folder can be called. Add one, or name a built-in one with --agent.');
  }

  const stdin = terminal.stdin as Readable;
  const transport = new StdioServerTransport(stdin, terminal.stdout as Writable, { maxBufferSize: LARGEST_MESSAGE });
  const connection = serveStdio(({ era }) => createServer(context, era), {
    transport,
    onerror: ({ name, message }) =>
      print.warning(name === 'ZodError' ? 'The host sent something that is not JSON-RPC, which is ignored.' : message),
  });
  // The transport stops reading when it gives up, as it does after a message that is too large.
  const gaveUp = new Promise<1>((resolve) => stdin.once('pause', () => resolve(1)));
  const ended = finished(stdin, { signal, writable: false }).catch(() => undefined);
  await Promise.race([ended, gaveUp]);
  await connection.close();
  return signal.aborted ? 130 : stdin.readableEnded ? 0 : 1;
}

function createServer(context: CommandContext, era: McpRequestContext['era']): Server {
  const { runtime } = context;
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const server = new Server({ name: 'troupe', title: 'Troupe', version }, { capabilities: { tools: {} } });
  const rounds = new Rounds();

  server.setRequestHandler('tools/list', async () => {
    const tools = [...(await offeredAgents(context))].map(([name, agent]) => describeTool(name, agent, runtime));
    return masked(runtime, { tools });
  });
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: input } }, { mcpReq: request }) => {
    if (request.requestState() !== undefined) return rounds.resume(request);
    const offered = await offeredAgents(context);
    const agent = offered.get(name);
    if (!agent) {
      const advice = didYouMean(name, [...offered.keys()]) || ' "troupe agent check" says why one did not load.';
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No agent is offered as "${name}".${advice}`);
    }
    const { prompt, ...others } = input ?? {};
    if (typeof prompt !== 'string' || prompt.trim() === '' || Object.keys(others).length > 0) {
      return failure('Give "prompt", the task as text, and no other argument.');
    }
    const work = (line: Line): ReturnType<typeof answerCall> =>
      answerCall({ agent, prompt, ownTools: [...offered.keys()] }, line, context);
    return era === 'modern' ? rounds.begin(request, work) : work(standingLine(request, server.getClientCapabilities()));
  });
  return server;
}
