import { slots, TroupeError, type Run, type Tool, type ToolSource } from '@troupejs/core';
import { maskSecrets, type McpServer } from '@troupejs/kit/contracts';
import {
  configuredServers,
  isIncluded,
  mcpNameOf,
  McpReach,
  serversSeenBy,
  vocabularyOf,
  type McpName,
} from '@troupejs/kit/powers';
import { warnOfFault, warnOnce, wireName, withDigest } from '@troupejs/kit/tools';
import type { Connection } from './connection.ts';
import type { Pool } from './pool.ts';
import { relayTool } from './relay.ts';
import { searchTool } from './search.ts';
import type { RemoteTool } from './session/index.ts';

interface Offer {
  readonly connection: Connection;
  readonly remote: RemoteTool;
  readonly mcp: McpName;
}

/** Starts the servers that a run's agent can use, and gives it their tools. */
export class ServerTools implements ToolSource {
  private readonly used = new WeakMap<Run, readonly McpServer[]>();
  private readonly held = new WeakMap<Run, readonly Connection[]>();

  constructor(
    private readonly pool: Pool,
    private readonly searchAbove: number,
  ) {}

  /** Those that the run has connected to so far. */
  connectionsOf(run: Run): readonly Connection[] {
    return this.held.get(run) ?? [];
  }

  async connect(run: Run): Promise<readonly Connection[]> {
    const servers = this.used.get(run) ?? (await this.chooseServers(run));
    this.used.set(run, servers);
    const connections = await this.pool.hold(run.conversation, servers, () => run.refreshTools());
    await unlessAborted(Promise.all(connections.map((each) => each.update())), run.signal);
    this.held.set(run, connections);
    return connections;
  }

  async tools(run: Run): Promise<readonly Tool[]> {
    const connections = await this.connect(run);
    for (const connection of connections) report(run, connection);

    const reach = reachOf(run);
    const offers = connections.flatMap((connection) =>
      connection.tools
        .filter(({ name }) => isIncluded(connection.server, name))
        .map((remote) => ({ connection, remote, mcp: reach.nameOf(connection.server.name, remote.name) })),
    );
    const granted = offers.filter(
      (offer) => reach.has(offer.connection.server, offer.remote.name) && !isAmbiguous(run, offer, offers),
    );
    const areTooMany = granted.length > this.searchAbove;
    const tools = granted.map((offer) => {
      const name = aliasOf(run, offer.mcp, offers);
      return { ...toTool(offer, name), unlisted: areTooMany };
    });
    return areTooMany ? [...tools, searchTool, relayTool] : tools;
  }

  private async chooseServers(run: Run): Promise<McpServer[]> {
    const { mcp, source } = run.agent;
    if (mcp.base === 'none' && !mcp.rules.some(({ grant }) => grant)) return [];
    const { servers: configured, diagnostics } = await configuredServers(run.services, source.format);
    const reach = reachOf(run);
    const seen = serversSeenBy(run.agent, configured, run.parent && this.used.get(run.parent));
    const servers = seen.filter((server) => !server.off && reach.mayUse(server));
    for (const fault of diagnostics) {
      if (fault.severity === 'error' || servers.some(({ origin }) => origin.path === fault.path))
        warnOfFault(run, fault);
    }
    return servers;
  }
}

function reachOf(run: Run, agent = run.agent): McpReach {
  return new McpReach(agent, run.services, run.parent?.tools);
}

function toTool({ connection, remote, mcp }: Offer, name: string): Tool {
  return {
    name,
    description: remote.description,
    parameters: remote.parameters,
    can: ['mcp'],
    mcp,
    touches: () => [{ type: 'mcp', server: mcp.server, tool: mcp.tool, readOnly: remote.readOnly }],
    run: (input, context) => connection.call(remote, input, context),
  };
}

/** The name that the model calls. One that a provider would refuse, or that is not unique, ends in a digest. */
function aliasOf(run: Run, { server, tool }: McpName, offers: readonly Offer[]): string {
  const written = mcpNameOf(run.agent, run.services, server, tool);
  const local = [
    searchTool,
    relayTool,
    ...run.services.all(slots.tool),
    ...(vocabularyOf(run.agent, run.services)?.aliases ?? []),
  ];
  const isTaken =
    local.some(({ name }) => name === written) ||
    offers.some(({ mcp }) => mcp.server !== server && mcp.spelled === written);
  return isTaken || wireName(written) !== written ? withDigest(written, JSON.stringify([server, tool])) : written;
}

/** A name that fits two tools grants neither, since its author meant only one. */
function isAmbiguous(run: Run, offer: Offer, offers: readonly Offer[]): boolean {
  const namesakes = offers.filter(({ mcp }) => mcp.spelled === offer.mcp.spelled);
  if (namesakes.length === 1) return false;
  const { agent } = run;
  const rules = agent.mcp.rules.filter((rule) => !rule.grant || rule.name !== offer.mcp.spelled);
  const isGrantedAnyway = reachOf(run, { ...agent, mcp: { ...agent.mcp, rules } }).has(
    offer.connection.server,
    offer.remote.name,
  );
  if (isGrantedAnyway) return false;
  const names = namesakes.map(({ mcp }) => `${mcp.server}/${mcp.tool}`).join(' or ');
  warnOnce(
    run,
    `In ${run.agent.id}, "${offer.mcp.spelled}" could mean ${names}, so it grants neither. Rename a server.`,
  );
  return true;
}

function report(run: Run, { server, problem, warnings }: Connection): void {
  if (problem && server.required)
    throw new TroupeError('mcp-required', maskSecrets(run.services, `${problem} It is marked as required.`));
  for (const message of [...(problem ? [problem] : []), ...warnings]) warnOnce(run, message);
}

/** The servers go on starting, since another conversation may be waiting for them too. */
function unlessAborted(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason);
    if (signal.aborted) giveUp();
    signal.addEventListener('abort', giveUp);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}
