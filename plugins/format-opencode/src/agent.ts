import type { AgentIdentity, Environment, Origin } from '@troupejs/core';
import type { Delegation, PermissionLayer } from '@troupejs/kit/contracts';
import { identify, slugOf, type LoadedAgent, type ToolNames } from '@troupejs/kit/formats';
import { accessOf } from './access.ts';
import type { Limits, Rule } from './limits.ts';
import type { Part, Values } from './part.ts';

/** What the configuration says about every agent. */
export interface Context {
  readonly environment: Environment;
  readonly names: ToolNames;
  readonly limits: Limits;
  /** Stand in for configuration that could not be read. */
  readonly layers: readonly PermissionLayer[];
  readonly model?: { readonly name: string; readonly origin: Origin };
}

export function identityOf({ name, file }: Part): AgentIdentity {
  return identify('opencode', name, file, name.split('/').map(slugOf).join('/'));
}

/** One agent from its parts, lowest precedence first. */
export function mergeAgent(parts: readonly [...Part[], Part], context: Context): LoadedAgent {
  const top = parts.at(-1) as Part;
  const identity = identityOf(top);
  const broken = parts.find(({ file }) => file.failure !== undefined)?.file;
  if (broken?.failure !== undefined)
    return { ...identity, source: { ...identity.source, ...broken.origin }, rejected: broken.failure };

  const builtins = parts.filter(({ kind }) => kind === 'builtin');
  const own = mergeLimits(parts.filter(({ kind }) => kind !== 'builtin').map(({ limits }) => limits));
  const { temperature, topP, ...values } = merged<Values>(parts.map((part) => part.values));
  const isVersion2 = parts.some((part) => part.isVersion2);
  const access = accessOf(
    [...builtins.map(({ limits }) => limits), context.limits, own],
    context.names,
    context.environment,
  );
  const origins = merged(parts.map((part) => part.origins));
  const topModel = values.model === undefined ? context.model : undefined;
  if (values.description === undefined && !values.disabled) {
    top.file.warn('missing-description', 'This agent has no "description", so no other agent is offered it. Add one.');
  }
  return {
    ...identity,
    mode: isVersion2 ? 'primary' : 'all',
    prompt: '',
    ...values,
    ...access,
    dialect: isVersion2 ? 'v2' : undefined,
    permissions: [...(access.permissions ?? []), ...context.layers],
    promptMode:
      top.kind === 'builtin' || (builtins.length > 0 && values.prompt === builtins[0]?.values.prompt)
        ? 'append'
        : 'replace',
    sampling: temperature === undefined && topP === undefined ? undefined : { temperature, topP },
    modelOptions: merged(parts.map(({ options }) => options)),
    summarizeAtLimit: true,
    asTop: topModel && { model: topModel.name, origins: { ...origins, model: topModel.origin } },
    shellEnv: { OPENCODE: '1', AGENT: '1', OPENCODE_PID: String(process.pid) },
    delegation: {
      callable: values.description !== undefined && !(isVersion2 && values.hidden),
      builtins: ['opencode:general', 'opencode:explore'],
      defaultChild: 'opencode:general',
      ...asParent(own, identity.id === 'opencode:plan'),
    },
    origins,
    blocked: parts.find(({ file }) => file.blocked)?.file.blocked,
    ignored: parts.flatMap(({ file }) => file.ignored),
  };
}

/** An agent that was written to delegate may use a child that can do more than itself. Any other passes its denials down. */
function asParent({ switches, rules, moreRules }: Limits, isPlan: boolean): Delegation {
  const taskRules = [...rules, ...moreRules].filter(({ key }) => key === 'task');
  const named = taskRules.flatMap(({ pattern = '*', decision }) =>
    decision === 'deny' || /[*?]/.test(pattern) ? [] : pattern,
  );
  if (isPlan) return { named, passesDown: 'denials' };
  const namesTask = taskRules.length > 0 || switches.some(({ key }) => key === 'task');
  return namesTask ? { named } : { passesDown: 'denials', passesDownOnlyAsChild: true };
}

/** As in a deep merge of maps, a rule that is given again keeps its first place in the order. */
export function mergeLimits(all: readonly Limits[]): Limits {
  const mergeRules = (lists: readonly (readonly Rule[])[]): Rule[] =>
    lists.reduce<Rule[]>((earlier, later) => {
      const result = [...earlier];
      for (const rule of later) {
        const at = earlier.findLastIndex(({ key, pattern }) => key === rule.key && pattern === rule.pattern);
        if (at < 0 || rule.pattern === undefined) result.push(rule);
        else result.splice(result.lastIndexOf(earlier[at] as Rule) + 1, 0, rule);
      }
      return result;
    }, []);
  return {
    switches: all.flatMap(({ switches }) => switches),
    rules: mergeRules(all.map(({ rules }) => rules)),
    moreRules: all.flatMap(({ moreRules }) => moreRules),
  };
}

function merged<T extends object>(all: readonly T[]): T {
  return Object.assign({}, ...all) as T;
}
