import { matchesWildcard, phases, type Middleware, type Run, type Tool } from '@troupejs/core';
import type { PermissionRule } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { perRun } from '@troupejs/kit/tools';
import { parseRule } from './user-rules.ts';

/** Only those of the flags, which hold from the first request to the last, so that the provider's cache stays valid. */
const refusalsOf = perRun(({ request, services }) =>
  (request.permissions?.deny ?? []).flatMap((text) => parseRule({ text, decision: 'deny', source: 'flags' }, services)),
);

/** Keeps from the model each tool of which every call would be refused. One that it calls anyway still meets the gate. */
export const withholding: Middleware = {
  name: 'withholding',
  order: phases.prepare,
  model(request, run, next) {
    const refusals = refusalsOf(run.root);
    if (refusals.length === 0) return next(request);
    const withheld = namesClosedBy(refusals, run);
    return next({ ...request, tools: request.tools.filter(({ name }) => !withheld.includes(name)) });
  },
};

function namesClosedBy(refusals: readonly PermissionRule[], run: Run): string[] {
  const isClosed = (tool: Tool): boolean => refusals.some((rule) => closes(rule, tool));
  const { offered } = powersOf(run.agent, run.services, { tools: run.tools, can: [] });
  const own = offered.filter(({ tools }) => tools.every(isClosed));
  return [...own, ...run.tools.filter((tool) => tool.mcp && isClosed(tool))].map(({ name }) => name);
}

function closes({ tool: name, effect, subject }: PermissionRule, tool: Tool): boolean {
  if (tool.mcp) {
    const { server, tool: own } = tool.mcp;
    const fits = !subject || (subject.type === 'wildcard' && matchesWildcard(subject.pattern, `${server}/${own}`));
    return effect === 'mcp' && fits;
  }
  if (subject) return false;
  if (effect === undefined) return name === tool.name;
  // A skill is loaded without a read that a rule could refuse.
  if (tool.implied || tool.name === 'skill') return false;
  return effect === 'delegate' ? tool.name === effect : tool.can?.join() === effect;
}
