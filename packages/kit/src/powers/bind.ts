import type { AgentDefinition } from '@troupejs/core';
import type { Hook, SetUp } from '../contracts/index.ts';

/**
 * The agent under these set-ups as well. Their limits go into its own fields, so that whoever reads a definition, to
 * enforce it or to show it, sees them. A set-up that binds it already changes nothing.
 */
export function bind(agent: AgentDefinition, setUps: readonly SetUp[]): AgentDefinition {
  const { boundBy = [], permissions = [], automation = [], requires = [], tools } = agent;
  const added = setUps.filter(({ format }) => !boundBy.some((each) => each.format === format));
  if (added.length === 0) return agent;

  const limiting = added.filter(({ format, isMerged }) => !isMerged || format !== agent.source.format);
  const withheld = limiting.flatMap((each) => each.withheld ?? []);
  const hooks = added.flatMap((each) => each.hooks ?? []).filter(({ trusted }) => trusted);
  const needsHooks = hooks.some(isGuard) && !requires.includes('hooks');
  return {
    ...agent,
    boundBy: [...boundBy, ...added],
    permissions: [...limiting.flatMap((each) => each.permissions ?? []), ...permissions],
    tools: { ...tools, rules: [...tools.rules, ...withheld] },
    shellEnv: Object.assign({}, ...added.map((each) => each.shellEnv), agent.shellEnv) as Record<string, string>,
    automation: [...hooks.map(describeHook), ...automation],
    requires: needsHooks ? [...requires, 'hooks'] : requires,
  };
}

/** Whether a hook can keep a call from running. */
export function isGuard({ moment, inBackground }: Hook): boolean {
  return moment === 'before-call' && !inBackground;
}

/** As an entry of `automation`. */
export function describeHook({
  event,
  matcher,
  condition,
  action,
}: Pick<Hook, 'event' | 'matcher' | 'condition' | 'action'>): { when: string; command: string } {
  const only = condition?.[0] ? ` if ${condition[0].text}` : '';
  const when = (matcher ? `${event}(${matcher})` : event) + only;
  if (action.type === 'command') return { when, command: action.command };
  return {
    when,
    command: action.type === 'prompt' ? `ask a model: ${action.prompt}` : `a hook of the type ${action.kind}`,
  };
}
