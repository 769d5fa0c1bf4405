import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { configuredServers } from '@troupejs/kit/powers';
import { oneLine, plural } from '@troupejs/kit/text';
import type { Pool } from './pool.ts';
import { listStatus } from './status.ts';

export async function list(context: CommandContext, pool: Pool): Promise<number> {
  const { runtime, flags, signal } = context;
  const print = printer(context);
  const { servers: configured, diagnostics } = await configuredServers(runtime);
  if (flags.check) {
    const conversation = runtime.open();
    signal.addEventListener('abort', () => void conversation.close());
    const connections = await pool.hold(
      conversation,
      configured.filter(({ off }) => !off),
      () => undefined,
    );
    await Promise.all(connections.map((connection) => connection.update()));
    if (signal.aborted) return 130;
  }
  const servers = await listStatus(runtime, pool);
  const exitCode = servers.some(({ state }) => state === 'failed' || state === 'needs-login') ? 1 : 0;
  if (flags.json) return print.json({ servers, diagnostics }) || exitCode;

  const shown = (path = ''): string => path && displayPath(path, runtime.environment);
  for (const { path, message } of diagnostics) print.warning(`${shown(path)}: ${message}`);
  if (servers.length === 0)
    return print.text('No MCP server is configured. Add one under "mcpServers" in the configuration.');
  const width = Math.max(...servers.map(({ name }) => oneLine(name).length));
  for (const { name, state, target, origin, tools, problem } of servers) {
    print.text(
      `${oneLine(name).padEnd(width)}  ${state.padEnd(11)}  ${oneLine(target)}  (${origin.note ?? shown(origin.path)})`,
    );
    if (state === 'ready') print.text(`  ${plural(tools.length, 'tool')}: ${oneLine(tools.join(', '), Infinity)}`);
    if (problem) print.text(`  ${problem}`);
  }
  return exitCode;
}
