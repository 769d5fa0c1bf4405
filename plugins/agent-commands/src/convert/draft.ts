import type { AgentDefinition, Runtime, ToolAlias } from '@troupejs/core';
import type { AgentDraft, AgentWriter, PermissionRule } from '@troupejs/kit/contracts';
import { slugOf } from '@troupejs/kit/formats';
import { asItRuns, isAbout, isBlanket, mcpNameOf, serversOf } from '@troupejs/kit/powers';

/** Tools that do nothing which the ones on the left cannot do already. One may come along without counting as a gain. */
const IMPLIED: readonly (readonly [readonly string[], readonly string[]])[] = [
  [['shell'], ['job_output', 'job_kill']],
  [
    ['write', 'edit'],
    ['patch', 'delete', 'rename'],
  ],
  [['edit'], ['notebook_edit']],
  [['read'], ['list', 'definition', 'usages', 'hover', 'diagnostics', 'skill']],
  [['glob'], ['list', 'find_path']],
  [['find_path'], ['glob', 'list']],
];
/** What to use where the target lacks the tool itself. */
const STAND_INS: Readonly<Record<string, readonly string[]>> = { glob: ['find_path', 'list'], find_path: ['glob'] };

export function withImplied(tools: readonly string[]): string[] {
  return [
    ...tools,
    ...IMPLIED.flatMap(([held, implied]) => (held.every((tool) => tools.includes(tool)) ? implied : [])),
  ];
}

/** The target's names for these canonical tools, leaving out each that would bring more than they can do. */
export function nativeNames(
  tools: readonly string[],
  aliases: readonly ToolAlias[],
  writer: AgentWriter,
  mayWiden: boolean,
): string[] {
  const lacks = (tool: string): boolean => !aliases.some((alias) => alias.tools.includes(tool));
  const wanted = [...tools, ...tools.filter(lacks).flatMap((tool) => STAND_INS[tool] ?? [])];
  const tolerated = withImplied(tools);
  return aliases
    .filter(({ tools: behind }) => behind.some((tool) => wanted.includes(tool)))
    .filter(
      ({ name, tools: behind }) =>
        mayWiden || [...behind, ...(writer.alsoGrants?.[name] ?? [])].every((tool) => tolerated.includes(tool)),
    )
    .map(({ name }) => name);
}

/** All of a draft but its tools. */
export async function draftOf(found: AgentDefinition, runtime: Runtime): Promise<Omit<AgentDraft, 'tools'>> {
  const agent = asItRuns(found);
  const { prompt, promptMode, model, effort, sampling, maxTurns, timeoutSeconds, color, skills } = agent;
  return {
    name: slugOf(agent.id.slice(agent.source.format.length + 1)),
    description: agent.description ?? `The ${agent.name} agent.`,
    mode: agent.delegation?.callable === false ? 'primary' : agent.mode,
    servers: await sharedServers(agent, runtime),
    commands: commandRules(agent),
    prompt,
    promptMode,
    model,
    effort,
    sampling,
    maxTurns,
    timeoutSeconds,
    color,
    skills,
  };
}

async function sharedServers(agent: AgentDefinition, runtime: Runtime): Promise<AgentDraft['servers']> {
  const isPlain = (name: string): boolean => /^[\w-]+$/.test(name);
  return (await serversOf(agent, runtime)).flatMap(({ name, only, except = [] }) => {
    if (!isPlain(name) || except.length > 0 || agent.mcpServers?.some((inline) => inline.name === name)) return [];
    const prefix = mcpNameOf(agent, runtime, name);
    return {
      name,
      tools: only?.flatMap((tool) => (tool.startsWith(prefix) && isPlain(tool) ? tool.slice(prefix.length) : [])),
    };
  });
}

/** Its rules on commands as one list. Where several layers do not fit into one, the comparison that follows shows it. */
function commandRules({ permissions = [] }: AgentDefinition): AgentDraft['commands'] {
  const layers = permissions.map((layer) => layer.filter((rule) => isAbout(rule, 'shell', 'execute')));
  const opens = (layer: readonly PermissionRule[]): number =>
    Number(layer.some(({ decision }) => decision === 'allow' || decision === 'defer'));
  const rules = layers.toSorted((a, b) => opens(b) - opens(a)).flat();
  if (!rules.some(({ decision }) => decision === 'deny' || decision === 'ask')) return undefined;
  const listed = rules.flatMap((rule) => {
    const pattern = isBlanket(rule) ? '*' : rule.subject?.type === 'wildcard' ? rule.subject.pattern : undefined;
    return pattern === undefined
      ? []
      : { pattern, decision: rule.decision === 'deny' ? ('deny' as const) : ('ask' as const) };
  });
  return listed.filter(({ pattern }, index) => listed.findLastIndex((other) => other.pattern === pattern) === index);
}
