import type { AgentIdentity, Origin, ToolRule } from '@troupejs/core';
import type { Delegation, PermissionLayer } from '@troupejs/kit/contracts';
import { conclude, identify, slugOf, type LoadedAgent, type ToolNames } from '@troupejs/kit/formats';
import { accessOf } from './access.ts';
import type { Limits } from './limits.ts';
import type { Part } from './part.ts';
import { DEFAULTS, mergeLimits, type Stack } from './stacks.ts';

/** What the configuration says about every agent. */
export interface Context {
  readonly names: ToolNames;
  readonly layersOf: (stack: Stack) => PermissionLayer[];
  readonly limits: Limits;
  /** Stand in for configuration that could not be read. */
  readonly layers: readonly PermissionLayer[];
  readonly model?: { readonly name: string; readonly origin: Origin };
}

const NOT_AS_CHILD: ToolRule = {
  grant: false,
  name: 'delegate',
  when: 'child',
  origin: { note: 'a subagent delegates only if its rules name "task"' },
};

export function identityOf({ name, file }: Part): AgentIdentity {
  return identify('opencode', name, file, name.split('/').map(slugOf).join('/'));
}

/** One agent from its parts, lowest precedence first. */
export function mergeAgent(parts: readonly [...Part[], Part], context: Context): LoadedAgent {
  const top = parts.at(-1) as Part;
  const broken = parts.find(({ file }) => file.failure !== undefined);
  if (broken) return { ...identityOf(broken), rejected: broken.file.failure as string };

  const identity = identityOf(top);
  const builtin = parts.find(({ kind }) => kind === 'builtin');
  const own = mergeLimits(parts.filter((part) => part !== builtin).map(({ limits }) => limits));
  const access = accessOf(
    [DEFAULTS, ...(builtin ? [builtin.limits] : []), context.limits, own],
    context.names,
    context.layersOf,
  );
  const values = merged(parts.map((part) => part.values));
  const { description, prompt = '', model, hidden, disabled, temperature, topP } = values;
  const origins = merged(parts.map((part) => part.origins));
  const isVersion2 = parts.some((part) => part.isVersion2);
  const topModel = model === undefined ? context.model : undefined;
  if (description === undefined && !disabled) {
    top.file.warn('missing-description', 'This agent has no "description", so no other agent is offered it. Add one.');
  }

  const findings = {
    blocked: parts.find(({ file }) => file.blocked)?.file.blocked,
    ignored: parts.flatMap(({ file }) => file.ignored),
  };
  return conclude(identity, findings, {
    description,
    dialect: isVersion2 ? 'v2' : undefined,
    mode: values.mode ?? (isVersion2 ? 'primary' : 'all'),
    disabled,
    hidden,
    color: values.color,
    prompt,
    promptMode: prompt === builtin?.values.prompt ? 'append' : 'replace',
    tools:
      namesTask(own) || namesTask(context.limits)
        ? access.tools
        : { ...access.tools, rules: [...access.tools.rules, NOT_AS_CHILD] },
    adopts: builtin !== undefined,
    mcp: access.mcp,
    permissions: [...access.layers, ...context.layers],
    model,
    effort: values.effort,
    sampling: temperature === undefined && topP === undefined ? undefined : { temperature, topP },
    modelOptions: merged(parts.map(({ options }) => options)),
    maxTurns: values.maxTurns,
    summarizeAtLimit: true,
    asTop: topModel && { model: topModel.name, origins: { ...origins, model: topModel.origin } },
    shellEnv: { OPENCODE: '1', AGENT: '1', OPENCODE_PID: String(process.pid) },
    delegation: {
      callable: description !== undefined && !(isVersion2 && hidden),
      builtins: ['opencode:general', 'opencode:explore'],
      defaultChild: 'opencode:general',
      ...asParent(own, identity.id === 'opencode:plan'),
    },
    native: { doomLoop: access.doomLoop },
    origins,
  });
}

/** An agent that was written to delegate may use a child that can do more than itself. Any other passes its denials down. */
function asParent(limits: Limits, isPlan: boolean): Delegation {
  const { rules, moreRules } = limits;
  const taskRules = [...rules, ...moreRules].filter(({ key }) => key === 'task');
  const named = taskRules.flatMap(({ pattern = '*', decision }) =>
    decision === 'deny' || /[*?]/.test(pattern) ? [] : pattern,
  );
  if (isPlan) return { named, capsChildren: 'always' };
  return namesTask(limits) ? { named } : { capsChildren: 'as-child' };
}

function namesTask({ switches, rules, moreRules }: Limits): boolean {
  return [...switches, ...rules, ...moreRules].some(({ key }) => key === 'task');
}

function merged<T extends object>(all: readonly T[]): T {
  return Object.assign({}, ...all) as T;
}
