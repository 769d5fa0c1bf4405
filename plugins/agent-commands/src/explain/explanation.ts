import { messageOf, resolveTools } from '@troupejs/core';
import type { AgentDefinition, Capability, Catalog, OfferedTool, Origin, Run, Runtime } from '@troupejs/core';
import { mcpStatusSlot, promptBuilderSlot, type PermissionRule, type PromptSection } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { asChildOf, delegatesOf, modeOf, powersOf, serversOf, type ServerAccess } from '@troupejs/kit/powers';
import { withShortPath } from '../places.ts';

/** A value, with the line or the default that supplied it. */
export interface Traced {
  readonly value: string;
  readonly origin: Origin;
}

export interface Explanation {
  readonly id: string;
  readonly name: string;
  readonly description?: string;
  readonly dialect?: string;
  /** Why it cannot start. */
  readonly blocked?: string;
  readonly source: AgentDefinition['source'];
  readonly can: readonly Capability[];
  readonly mode: Traced;
  readonly model: Traced & { readonly resolved: string | null; readonly problem?: string };
  readonly effort: Traced;
  readonly maxTurns: Traced;
  readonly permissionMode: Traced;
  readonly tools: readonly Traced[];
  readonly rules: readonly Traced[];
  readonly servers: readonly Traced[];
  readonly skills: readonly Traced[];
  readonly automation: readonly Traced[];
  readonly delegates: readonly Traced[];
  readonly ignored: readonly Traced[];
  readonly prompt: readonly PromptSection[];
}

const DECISIONS = { allow: 'approved:', ask: 'asks:', deny: 'denied:', defer: 'by mode:' };

const EVERYTHING = { base: 'all', rules: [] } as const;
/** What a subagent is shown under, so that only its own limits show. */
const ANY_PARENT: AgentDefinition = {
  id: 'troupe:parent',
  name: 'parent',
  source: { format: 'any', scope: 'builtin' },
  mode: 'primary',
  prompt: '',
  tools: EVERYTHING,
  mcp: EVERYTHING,
};

export function explanationOf(agent: AgentDefinition, catalog: Catalog, runtime: Runtime): Promise<Explanation> {
  const inspect = (parent?: Run): Promise<Explanation> =>
    runtime.inspect({ agent, parent }, (run) => explain(run, catalog, runtime));
  return agent.mode === 'subagent' ? runtime.inspect({ agent: ANY_PARENT }, inspect) : inspect();
}

async function explain(run: Run, catalog: Catalog, runtime: Runtime): Promise<Explanation> {
  const { agent, tools } = run;
  const { environment } = runtime;
  const { id, name, description, dialect, source } = agent;
  const traced = (value: string, origin: Origin = { note: `the default of ${dialect ?? source.format}` }): Traced => ({
    value,
    origin: withShortPath({ path: origin.path, line: origin.line, note: origin.note }, environment),
  });
  const field = (key: string, value: string): Traced => traced(value, agent.origins?.[key]);

  const { offered, can: granted } = powersOf(agent, runtime);
  const can = granted.filter((each) => each !== 'mcp' || runtime.find(mcpStatusSlot));
  const children = tools.some((tool) => tool.name === 'delegate') ? delegatesOf(agent, catalog) : [];
  const setting = modeOf(agent, runtime);
  const modeOrigin = { note: environment.settings.permissions?.mode ? 'your settings' : "Troupe's default" };
  const sections = (await runtime.find(promptBuilderSlot)?.sections(agent, environment.cwd)) ?? [];

  return {
    id,
    name,
    description,
    dialect,
    blocked: agent.blocked,
    source: withShortPath(source, environment),
    can,
    mode: field('mode', agent.mode),
    model: { ...field('model', agent.model ?? 'inherit'), ...resolveModel(run) },
    effort: field('effort', agent.effort ?? 'inherit'),
    maxTurns: field('maxTurns', String(agent.maxTurns ?? 'no limit')),
    permissionMode: traced(
      `${setting.mode}${setting.editsOnly ? ', for edits only' : ''}${setting.neverAsk ? ', never asking' : ''}`,
      setting.mode === agent.permissionMode?.mode ? agent.origins?.permissionMode : modeOrigin,
    ),
    tools: offered.map((tool) => traced(tool.name, grantOf(tool, agent))),
    rules: distinctRules(agent).map(({ decision, text, origin }) =>
      traced(`${DECISIONS[decision]} ${text.replace(/: (allow|ask|deny)$/, '')}`, origin),
    ),
    servers: (await serversOf(agent, runtime)).map((server) => traced(describeServer(server), server.origin)),
    skills: (agent.skills ?? []).map((skill) => field('skills', skill)),
    automation: (agent.automation ?? []).map(({ when, command }) => field('automation', `${when}: ${command}`)),
    delegates: children.map((child) => {
      const childCan = powersOf(asChildOf(run, child), runtime, { tools, can }).can;
      const origin = child.source.path === undefined ? { note: 'built in' } : child.source;
      return traced(`${child.id} (${childCan.join(', ') || 'no tools'})`, origin);
    }),
    ignored: [
      ...(agent.ignored ?? []).map((each) => traced(`${each.key}: ${each.note}`, { path: source.path, ...each })),
      ...(await unavailableAmong(offered, run)).map((note) => traced(note, { note: 'this machine' })),
    ],
    prompt: sections.map(({ text, source: from }) => ({
      text,
      source: from.startsWith('/') ? displayPath(from, environment) : from,
    })),
  };
}

/** The tools that the agent is granted and would not get, with one line for each cause. */
async function unavailableAmong(offered: readonly OfferedTool[], run: Run): Promise<string[]> {
  const byCause = new Map<string, Set<string>>();
  for (const tool of offered.flatMap(({ tools }) => tools)) {
    if (tool.whenUnavailable === undefined || (await tool.isAvailable?.(run)) !== false) continue;
    byCause.set(tool.whenUnavailable, new Set(byCause.get(tool.whenUnavailable)).add(tool.name));
  }
  return [...byCause].map(([cause, names]) => `${[...names].join(', ')}: ${cause}`);
}

function describeServer({ name, only, except, includeTools, excludeTools, off }: ServerAccess): string {
  const limits = [
    ['only', only],
    ['except', except],
    ['its entry includes only', includeTools],
    ['its entry excludes', excludeTools],
  ] as const;
  const notes = limits.flatMap(([lead, tools]) => (tools?.length ? `${lead} ${tools.join(', ')}` : []));
  return `${name}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}${off ? ` [${off}]` : ''}`;
}

/** One written rule may stand for several, such as one for reading and one for writing. */
function distinctRules({ permissions = [] }: AgentDefinition): PermissionRule[] {
  return [
    ...new Map(
      permissions.flat().map((rule) => [JSON.stringify([rule.decision, rule.text, rule.origin]), rule]),
    ).values(),
  ];
}

function resolveModel(run: Run): { resolved: string | null; problem?: string } {
  try {
    return { resolved: run.model.name };
  } catch (error) {
    return { resolved: null, problem: messageOf(error) };
  }
}

/** The last rule that grants the tool by itself, or else whatever set the base. */
function grantOf({ tools }: OfferedTool, agent: AgentDefinition): Origin | undefined {
  const rule = agent.tools.rules.findLast((each) => {
    const alone = { ...agent, tools: { base: 'none', rules: [{ ...each, when: undefined }] } } as const;
    return resolveTools(alone, tools).length > 0;
  });
  return rule ? rule.origin : agent.tools.rules.length === 0 ? agent.origins?.tools : undefined;
}
