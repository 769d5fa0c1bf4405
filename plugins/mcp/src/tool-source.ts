import { matchesWildcard, runtimeSlot, slots, TroupeError, type Run, type Tool, type ToolSource } from '@troupejs/core';
import { maskSecrets, type McpServer } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { vocabularyOf } from '@troupejs/kit/powers';
import { perConversation, wireName, withDigest } from '@troupejs/kit/tools';
import { firstOfEachName, loadConfigured } from './catalogue.ts';
import type { Connection } from './connection.ts';
import type { Pool } from './pool.ts';
import { SEARCH_TOOL, wasFound } from './search.ts';
import { isGranted, isGrantedByNameAlone, mayUse, nameOf, writtenName, type McpName } from './selection.ts';
import type { RemoteTool } from './session/index.ts';

interface Offer {
  readonly connection: Connection;
  readonly remote: RemoteTool;
  readonly mcp: McpName;
}

const alreadySaid = perConversation(() => new Set<string>());

/** Starts the servers that a run's agent can use, and gives it their tools. */
export class ServerTools implements ToolSource {
  private readonly used = new WeakMap<Run, readonly McpServer[]>();

  constructor(
    private readonly pool: Pool,
    private readonly searchAbove: number,
  ) {}

  async tools(run: Run): Promise<readonly Tool[]> {
    const servers = this.used.get(run) ?? (await this.chooseServers(run));
    this.used.set(run, servers);
    const connections = await this.pool.hold(run.conversation, servers, () => run.refreshTools());
    await unlessAborted(Promise.all(connections.map((each) => each.update())), run.signal);
    for (const connection of connections) report(run, connection);

    const offers = connections.flatMap((connection) =>
      connection.tools
        .filter(({ name }) => isIncluded(connection.server, name))
        .map((remote) => ({ connection, remote, mcp: nameOf(run, connection.server.name, remote.name) })),
    );
    const granted = offers.filter((offer) => isGranted(run, offer.mcp) && !isAmbiguous(run, offer, offers));
    return granted.map((offer) => {
      const name = aliasOf(run, offer.mcp, offers);
      return { ...toTool(offer, name), unlisted: granted.length > this.searchAbove && !wasFound(run, name) };
    });
  }

  private async chooseServers(run: Run): Promise<McpServer[]> {
    const { mcp, mcpServers: inline = [], source } = run.agent;
    if (mcp.base === 'none' && !mcp.rules.some(({ grant }) => grant)) return [];
    const { servers: configured, diagnostics } = await loadConfigured(run.services, source.format);
    // What is inherited is the parent's own server, and never a namesake from the child's format.
    const inherits = mcp.base === 'inherit' || mcp.withinParent;
    const all = [...inline, ...((inherits && run.parent && this.used.get(run.parent)) || []), ...configured];
    const servers = firstOfEachName(all).filter(({ name, off }) => !off && mayUse(run, name));
    // The run has already reported the errors that reading the agents came upon.
    const known = (await run.services.get(runtimeSlot).agents.latest()).diagnostics;
    for (const { severity, path = '', message } of diagnostics) {
      const matters = severity === 'error' || servers.some(({ origin }) => origin.path === path);
      const isKnown = severity === 'error' && known.some((each) => each.path === path && each.message === message);
      if (matters && !isKnown) warn(run, `${displayPath(path, run.services.environment)}: ${message}`);
    }
    return servers;
  }
}

function toTool({ connection, remote, mcp }: Offer, name: string): Tool {
  return {
    name,
    description: remote.description,
    parameters: remote.parameters,
    can: ['mcp'],
    mcp,
    touches: () => [{ type: 'mcp', server: mcp.server, tool: mcp.tool, readOnly: remote.readOnly }],
    run: (input, context) => connection.call(remote.name, input, context),
  };
}

/** The name that the model calls. One that a provider would refuse, or that is not unique, ends in a digest. */
function aliasOf(run: Run, { server, tool }: McpName, offers: readonly Offer[]): string {
  const written = writtenName(run, server, tool);
  const local = [
    SEARCH_TOOL,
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
  if (namesakes.length === 1 || !isGrantedByNameAlone(run, offer.mcp)) return false;
  const names = namesakes.map(({ mcp }) => `${mcp.server}/${mcp.tool}`).join(' or ');
  warn(run, `In ${run.agent.id}, "${offer.mcp.spelled}" could mean ${names}, so it grants neither. Rename a server.`);
  return true;
}

function isIncluded({ includeTools = ['*'], excludeTools = [] }: McpServer, name: string): boolean {
  const fits = (pattern: string): boolean => matchesWildcard(pattern, name);
  return includeTools.some(fits) && !excludeTools.some(fits);
}

function report(run: Run, { server, problem, warnings }: Connection): void {
  if (problem && server.required)
    throw new TroupeError('mcp-required', maskSecrets(run.services, `${problem} It is marked as required.`));
  for (const message of [...(problem ? [problem] : []), ...warnings]) warn(run, message);
}

function warn(run: Run, message: string): void {
  const said = alreadySaid(run.root.conversation);
  if (!said.has(message))
    run.emit({ type: 'notice', severity: 'warning', message: maskSecrets(run.services, message) });
  said.add(message);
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
