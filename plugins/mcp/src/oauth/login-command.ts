import { messageOf, TroupeError } from '@troupejs/core';
import { maskSecrets, printer, type CommandContext, type McpServer } from '@troupejs/kit/contracts';
import { oneLine, plainText, plural } from '@troupejs/kit/text';
import { configuredServers } from '@troupejs/kit/powers';
import type { Connection } from '../connection.ts';
import type { Pool } from '../pool.ts';
import { Authorizer } from './authorizer.ts';
import { withBrowser } from './browser.ts';

export async function login(context: CommandContext, pool: Pool): Promise<number> {
  const { runtime, signal } = context;
  const server = await findServer(context);
  const { name, transport } = server;
  if (transport.type === 'stdio' || transport.oauth === false) {
    throw new TroupeError('no-oauth', `"${name}" takes no login. Give it a key under "env" or "headers" in its entry.`);
  }
  const { callbackPort, grantType } = transport.oauth ?? {};
  if (grantType === 'client_credentials') {
    throw new TroupeError(
      'no-oauth',
      `"${name}" logs in by itself, with client credentials. Try it with "troupe mcp list --check".`,
    );
  }
  const port = Number(context.flags.port ?? callbackPort ?? 0);
  // An entry's port is that of a client which was registered for another tool, under this name.
  const host = port === callbackPort ? 'localhost' : '127.0.0.1';
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new TroupeError('usage', '--port takes a number up to 65535.');
  const fail = (message: string): number => {
    if (!signal.aborted) context.terminal.stderr.write(`error: ${plainText(maskSecrets(runtime, message))}\n`);
    return signal.aborted ? 130 : 1;
  };

  // Being turned away is how a client learns where to log in, and for what.
  const before = await tryOut(server, context, pool);
  if (before.state === 'failed') return fail(before.problem ?? '');
  const authorizer = new Authorizer(transport, {
    environment: runtime.environment,
    credentials: pool.credentials,
    signal,
  });
  try {
    await withBrowser({ host, port }, context, (browser) => authorizer.logIn(browser));
  } catch (error) {
    if (TroupeError.is(error)) throw error;
    return fail(`The login to "${name}" failed. ${oneLine(messageOf(error), 400)}`);
  }
  const after = await tryOut(server, context, pool);
  if (after.problem) return fail(`The login went through, and was not enough. ${after.problem}`);
  return printer(context).text(`Logged in to "${name}", which has ${plural(after.tools.length, 'tool')}.`);
}

async function findServer({ runtime, args: [name] }: CommandContext): Promise<McpServer> {
  const [{ servers }, { entries }] = await Promise.all([configuredServers(runtime), runtime.agents.load()]);
  const all = [...servers, ...entries.flatMap((entry) => (entry.status === 'loaded' && entry.agent.mcpServers) || [])];
  const named = all.filter((each) => each.name === name);
  const server = named.find(({ off, transport }) => !off && transport.type !== 'stdio') ?? named[0];
  if (!server)
    throw new TroupeError('unknown-server', `No MCP server is named "${name}". "troupe mcp list" shows them all.`);
  if (!server.off) return server;
  const advice = server.off === 'untrusted' ? 'Approve it with "troupe trust".' : 'Enable it, or correct its entry.';
  throw new TroupeError('server-off', `The MCP server "${name}" is ${server.off}. ${advice}`);
}

async function tryOut(
  server: McpServer,
  { runtime, signal }: CommandContext,
  pool: Pool,
): Promise<Pick<Connection, 'state' | 'problem' | 'tools'>> {
  const conversation = runtime.open();
  signal.addEventListener('abort', () => void conversation.close());
  const [connection] = (await pool.hold(conversation, [server], () => undefined)) as [Connection];
  await connection.update();
  await conversation.close();
  return connection;
}
