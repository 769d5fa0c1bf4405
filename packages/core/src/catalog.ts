import { injectable } from 'tsyringe';
import type { AgentDefinition, AgentIdentity, LoadResult, RejectedAgent } from './contract/agent.ts';
import { slots } from './contract/plugin.ts';
import type { Agents, Catalog, CatalogEntry } from './contract/runtime.ts';
import { TroupeError } from './errors.ts';
import { Registry } from './registry.ts';

@injectable()
export class AgentCatalog implements Agents {
  private last: Promise<Catalog> | undefined;
  private loading = false;

  constructor(private readonly registry: Registry) {}

  load(): Promise<Catalog> {
    // Children that start together share one reading of the files.
    if (this.last && this.loading) return this.last;
    this.loading = true;
    this.last = Promise.all(this.registry.all(slots.loader).map((loader) => loader.load()))
      .then((results) => this.refine(results))
      .then((results) => buildCatalog(results, this.registry.environment.settings.agent))
      .finally(() => (this.loading = false));
    return this.last;
  }

  latest(): Promise<Catalog> {
    return this.last ?? this.load();
  }

  private refine(results: readonly LoadResult[]): readonly LoadResult[] {
    return this.registry.all(slots.refiner).reduce((refined, refiner) => refiner(refined), results);
  }
}

function buildCatalog(results: readonly LoadResult[], configured: string | undefined): Catalog {
  const winners = new Map<string, CatalogEntry>();
  const entries: CatalogEntry[] = [];
  for (const agent of results.flatMap((result) => result.agents)) {
    const isShadowed = winners.has(agent.id);
    const entry = entryOf(agent, isShadowed);
    entries.push(entry);
    if (!isShadowed) winners.set(agent.id, entry);
  }
  const preferences = results.flatMap((result) => result.preferred ?? []).sort((a, b) => a.rank - b.rank);
  const preferred = [configured ?? [], preferences.map(({ name }) => name)].flat();
  const favoured = new Set(results.flatMap((result) => (result.favoured ? result.agents : [])));
  return {
    entries,
    diagnostics: results.flatMap((result) => result.diagnostics),
    find: (name = preferred[0]) => findAgent([...winners.values()], name, preferred, favoured),
  };
}

function entryOf(agent: AgentDefinition | RejectedAgent, isShadowed: boolean): CatalogEntry {
  if ('rejected' in agent) return { status: 'rejected', agent };
  if (isShadowed) return { status: 'shadowed', agent };
  return { status: agent.disabled ? 'disabled' : 'loaded', agent };
}

function findAgent(
  entries: readonly CatalogEntry[],
  name: string | undefined,
  preferred: readonly string[],
  favoured: ReadonlySet<AgentIdentity>,
): AgentDefinition {
  if (name === undefined) throw new TroupeError('no-agent', 'There is no default agent. Name the one to run.');
  const wanted = folded(name.trim());
  const exact = entries.filter(({ agent }) => folded(agent.id) === wanted);
  const named = exact.length > 0 ? exact : entries.filter(({ agent }) => namesOf(agent).includes(wanted));
  const written = named.filter(({ agent }) => agent.source.scope !== 'builtin');
  const defaults = named.filter(({ agent }) => preferred.includes(agent.id));
  const usual = named.filter(({ agent }) => favoured.has(agent));
  const [entry, ...others] = [written, defaults, usual].find((found) => found.length > 0) ?? named;

  if (!entry) {
    const cause = preferred.includes(name) ? ', though a settings file names it as the default' : '';
    throw new TroupeError('unknown-agent', `agent "${name}" not found${cause}. "troupe agent list" shows them all.`);
  }
  if (others.length > 0) {
    const ids = [entry, ...others].map(({ agent }) => agent.id).join(', ');
    throw new TroupeError('ambiguous-agent', `agent "${name}" is ambiguous. Use one of: ${ids}.`);
  }
  const place = entry.agent.source.path ?? entry.agent.id;
  if (entry.status === 'rejected') {
    throw new TroupeError('broken-agent', `agent "${name}" did not load (${place}): ${entry.agent.rejected}`);
  }
  if (entry.status === 'disabled') {
    throw new TroupeError('disabled-agent', `agent "${name}" is disabled (${place}). Enable it, or choose another.`);
  }
  return entry.agent;
}

/** A file system may spell an accent as two characters where a keyboard types one. */
function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** Every spelling that an agent answers to, in lower case and with composed accents. */
export function namesOf({ id, name, aliases = [], source }: AgentIdentity): string[] {
  const bare = [id.slice(source.format.length + 1), name, ...aliases].map(folded);
  return [...bare, ...bare.map((each) => `${source.format}:${each}`)];
}
