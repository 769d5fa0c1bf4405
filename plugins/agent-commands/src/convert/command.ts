import {
  API_VERSION,
  TroupeError,
  type AgentDefinition,
  type Catalog,
  type Plugin,
  type Runtime,
} from '@troupejs/core';
import { mcpCatalogueSlot, printer, type CommandContext, type McpServer } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { configuredServers } from '@troupejs/kit/powers';
import { applyChanges, planFiles } from '../write/changes.ts';
import { rehearse } from '../write/rehearsal.ts';
import { findWriter } from '../write/writers.ts';
import { convertAgent, type Converter } from './conversion.ts';
import { reportFields } from './fields.ts';
import { FAILURES, render, type Report } from './report.ts';

export async function convert(context: CommandContext): Promise<number> {
  const { runtime: real, args, flags } = context;
  if (typeof flags.to !== 'string' || Boolean(flags.all) === args.length > 0) {
    throw new TroupeError(
      'usage',
      'Name one agent or give --all, and the target: troupe agent convert NAME --to FORMAT',
    );
  }
  const writer = findWriter(flags.to, real);
  const catalog = await real.agents.load();
  const sources = flags.all ? everyAgent(catalog, writer.format, flags.from) : [catalog.find(args[0])];
  if (sources[0]?.source.format === writer.format)
    throw new TroupeError('usage', `${sources[0].id} is in that format already.`);

  const reports: Report[] = flags.all ? brokenAgents(catalog, writer.format, flags.from) : [];
  if (sources.length + reports.length === 0)
    throw new TroupeError('usage', 'The project has no agent to convert. "troupe agent list" shows what was found.');
  await rehearse(
    real,
    writer,
    async (rehearsal) => {
      const converter = { real, catalog, rehearsal, writer, allowsWider: flags.allowWider === true };
      const claimed = new Map<string, string>();
      for (const source of sources) reports.push(await convertOne(source, converter, claimed, context));
    },
    [await knownServers(real, sources)],
  );
  const print = printer(context);
  if (flags.json) print.json({ conversions: reports });
  else print.styled(render(reports, context));
  return reports.some(({ action }) => FAILURES.includes(action)) ? 1 : 0;
}

function isSource({ source }: Pick<AgentDefinition, 'source'>, target: string, from: unknown): boolean {
  return source.scope === 'project' && source.format !== target && source.format === (from ?? source.format);
}

function everyAgent({ entries }: Catalog, target: string, from: unknown): AgentDefinition[] {
  return entries.flatMap(({ status, agent }) => (status === 'loaded' && isSource(agent, target, from) ? agent : []));
}

function brokenAgents({ entries }: Catalog, target: string, from: unknown): Report[] {
  return entries.flatMap(({ status, agent }) =>
    status === 'rejected' && isSource(agent, target, from)
      ? refused(agent.id, `It does not load: ${agent.rejected}`)
      : [],
  );
}

function refused(agent: string, reason: string): Report {
  return { agent, result: 'refused', action: 'refused', reason, fields: [], changes: [], files: [] };
}

async function convertOne(
  source: AgentDefinition,
  converter: Converter,
  claimed: Map<string, string>,
  { flags }: CommandContext,
): Promise<Report> {
  const { real, writer, catalog } = converter;
  const { environment } = real;
  try {
    const conversion = await convertAgent(source, converter);
    const { id } = conversion.agent;
    const { own, registration } = await planFiles(conversion, writer, writer.folders(environment).project, environment);
    if (claimed.has(id))
      throw new TroupeError('usage', `${claimed.get(id)} also becomes ${id}. Choose between them with --from FORMAT.`);
    claimed.set(id, source.id);
    const namesake = catalog.entries.find(
      ({ agent }) => agent.id === id && agent.source.scope === 'project' && agent.source.path !== own[0]?.path,
    );
    if (namesake)
      throw new TroupeError(
        'usage',
        `${id} is already defined in ${namesake.agent.source.path}. Move or rename that one.`,
      );

    const differing = own.filter(({ before, after }) => before?.replaceAll('\r\n', '\n') !== after);
    let action: Report['action'] = 'written';
    if (differing.length === 0 && !registration) action = 'unchanged';
    else if (flags.check) action = 'drifted';
    else if (flags.dryRun) action = 'printed';
    else if (!flags.force && differing.some(({ before }) => before !== undefined)) action = 'exists';
    else await applyChanges([...differing, registration], environment);

    const { changes } = conversion;
    const result =
      changes.length === 0 ? 'exact' : changes.some(({ direction }) => direction === 'wider') ? 'wider' : 'narrower';
    const files = [...own, ...(registration ? [registration] : [])].map(({ path, after = '' }) => ({
      path: displayPath(path, environment),
      text: after,
    }));
    return { agent: source.id, to: id, result, action, fields: reportFields(source, conversion), changes, files };
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    return refused(source.id, error.message);
  }
}

/** The rehearsal's project is empty, so it is told which servers the real one has. It never starts any. */
async function knownServers(real: Runtime, [agent]: readonly AgentDefinition[]): Promise<Plugin> {
  const { servers: configured } = await configuredServers(real, agent?.source.format);
  const servers = configured.map(({ name, origin, off, includeTools, excludeTools }): McpServer => ({
    name,
    origin,
    includeTools,
    excludeTools,
    off: off ?? 'untrusted',
    transport: { type: 'stdio', command: '' },
  }));
  const catalogue = { format: 'known', load: async () => ({ servers, diagnostics: [] }) };
  return {
    name: 'known-servers',
    apiVersion: API_VERSION,
    setup: (host) => host.add(mcpCatalogueSlot, () => catalogue),
  };
}
