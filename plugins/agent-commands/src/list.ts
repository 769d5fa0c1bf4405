import type { Capability, CatalogEntry, Runtime } from '@troupejs/core';
import { printer, type CommandContext } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { oneLine, painter, plural, type Paint } from '@troupejs/kit/text';
import { withShortPath } from './places.ts';

interface Listed {
  readonly id: string;
  readonly name: string;
  readonly format: string;
  readonly dialect?: string;
  readonly scope: string;
  readonly path: string | null;
  readonly status: CatalogEntry['status'];
  /** Why it was rejected, or why it loaded but cannot start. */
  readonly reason?: string;
  readonly description?: string;
  readonly mode: string | null;
  readonly model: string | null;
  readonly tools: readonly string[];
  readonly can: readonly Capability[];
}

export async function list(context: CommandContext): Promise<number> {
  const { runtime, terminal, flags } = context;
  const catalog = await runtime.agents.load();
  const agents = catalog.entries.map((entry) => describe(entry, runtime));
  const diagnostics = catalog.diagnostics.map((each) => withShortPath(each, runtime.environment));
  const print = printer(context);
  if (flags.json) return print.json({ agents, diagnostics });

  const paint = painter(terminal.stdout, runtime.environment.env);
  const formats = [...new Set(agents.map(({ format }) => format))];
  const groups = formats.map((format, index) => {
    const members = agents.filter((agent) => agent.format === format);
    const ownFirst = members.toSorted((a, b) => Number(a.scope === 'builtin') - Number(b.scope === 'builtin'));
    const lines = ownFirst.flatMap((agent) => linesOf(agent, paint));
    // The first loader is the runner's own, whose default agent heads the list.
    return index === 0 ? lines : [paint('bold', `# ${format}`), ...lines];
  });
  print.styled(groups.map((lines) => lines.join('\n')).join('\n\n'));
  if (diagnostics.length > 0)
    print.warning(`${plural(diagnostics.length, 'problem')}. "troupe agent check" says more.`);
  return 0;
}

function describe({ status, agent }: CatalogEntry, runtime: Runtime): Listed {
  const { format, scope, path = null } = withShortPath(agent.source, runtime.environment);
  const identity = { id: agent.id, name: agent.name, format, scope, path, status };
  if (status === 'rejected')
    return { ...identity, reason: agent.rejected, mode: null, model: null, tools: [], can: [] };
  const { offered, can } = powersOf(agent, runtime);
  const { dialect, description, mode, model = null } = agent;
  return {
    ...identity,
    reason: agent.blocked,
    dialect,
    description,
    mode,
    model,
    tools: offered.map(({ name }) => name),
    can,
  };
}

function linesOf({ name, mode, status, reason, tools, path, scope, dialect }: Listed, paint: Paint): string[] {
  const remarks = [path, scope === 'builtin' ? undefined : scope, dialect, status === 'loaded' ? undefined : status];
  const remark = oneLine(remarks.filter(Boolean).join(' · '), Infinity);
  return [
    `${oneLine(name)} (${mode ?? status})`,
    `  ${oneLine(JSON.stringify({ enabled: status === 'loaded', tools }), Infinity)}`,
    ...(remark ? [`  ${paint('dim', remark)}`] : []),
    ...(reason ? [`  ${paint('red', oneLine(reason, 400))}`] : []),
  ];
}
