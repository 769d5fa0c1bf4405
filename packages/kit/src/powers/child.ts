import type { AgentDefinition, Tool, ToolRule, ToolSelection } from '@troupejs/core';
import type { PermissionLayer } from '../contracts/index.ts';
import { bind } from './bind.ts';
import { capabilitiesWith } from './powers.ts';
import { namesAgent } from './rules.ts';

/** A `Run` is one. */
export interface Parent {
  readonly agent: AgentDefinition;
  readonly tools: readonly Tool[];
  readonly depth: number;
}

const INHERITED: ToolSelection = { base: 'inherit', rules: [], withinParent: true };

/** A child with the parent's prompt, model and rules, and exactly the tools that the parent has now. */
export function copyOf({ agent }: Parent): AgentDefinition {
  const requires = agent.requires?.filter((need) => need !== 'worktree');
  // What its format withholds from any child is withheld from the copy too.
  const withheld = (selection: ToolSelection): ToolSelection => ({
    ...INHERITED,
    rules: selection.rules.filter((rule) => rule.when === 'child' && !rule.grant),
  });
  const [tools, mcp] = [withheld(agent.tools), withheld(agent.mcp)];
  return { ...agent, tools, mcp, requires, model: undefined, effort: undefined, isolation: undefined };
}

/** The definition that a child runs with: its own, within whatever its parent passes down. */
export function asChildOf(parent: Parent, own: AgentDefinition): AgentDefinition {
  const child = bind(own, parent.agent.boundBy ?? []);
  const { capsChildren } = parent.agent.delegation ?? {};
  const isCapped = capsChildren === 'always' || (capsChildren === 'as-child' && parent.depth > 0);
  const isReadOnly = passesReadOnly(parent, child);
  // To inherit a tool is to inherit the rules that narrow it. What the parent had approved stays with the parent.
  const inherits = isCapped || child.tools.base === 'inherit' || child.tools.withinParent === true;
  const parentRules = inherits ? (parent.agent.permissions ?? []).filter((l) => !child.permissions?.includes(l)) : [];

  const origin = { note: `${parent.agent.id} can neither change files nor run commands` };
  const closed: ToolRule[] = isReadOnly
    ? (['write', 'execute'] as const).map((can) => ({ grant: false, can, origin }))
    : [];
  const narrow = (selection: ToolSelection): ToolSelection => ({
    ...selection,
    rules: [...selection.rules, ...closed],
    withinParent: isCapped || selection.withinParent,
  });
  return {
    ...child,
    tools: narrow(child.tools),
    mcp: narrow(child.mcp),
    permissions: [...(child.permissions ?? []), ...parentRules.map(restrictionsOf)],
    // Otherwise one more level of delegation would be a way round the limit.
    delegation: {
      ...child.delegation,
      ...(isCapped && { capsChildren: 'always' }),
      ...(isReadOnly && { keepsReadOnly: true }),
    },
  };
}

function passesReadOnly({ agent, tools }: Parent, child: AgentDefinition): boolean {
  if (agent.delegation?.keepsReadOnly) return true;
  if (agent.source.format === child.source.format) return false;
  const isNamed = agent.delegation?.named?.some(
    (pattern) => !/[*?]/.test(pattern) && namesAgent({ type: 'wildcard', pattern }, child.id),
  );
  return !isNamed && !capabilitiesWith(agent, tools).some((can) => can === 'write' || can === 'execute');
}

function restrictionsOf(layer: PermissionLayer): PermissionLayer {
  return layer.map((rule) => (rule.decision === 'allow' ? { ...rule, decision: 'defer' } : rule));
}
