import { phases, runtimeSlot, type Catalog, type Diagnostic, type Middleware, type Run } from '@troupejs/core';
import { describeTrustRequest, IGNORED_RESTRICTION, trustSlot } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { powersOf } from '@troupejs/kit/powers';
import { isNews, perConversation, warnOfFault } from '@troupejs/kit/tools';

function loadingProblems({ entries, diagnostics }: Catalog, run: Run): Pick<Diagnostic, 'path' | 'line' | 'message'>[] {
  const agentFiles = new Set(entries.flatMap(({ agent }) => agent.source.path ?? []));
  const problems = diagnostics.filter(({ path, code, severity }) => {
    const isOwn = path !== undefined && path === run.agent.source.path;
    const isShared = path === undefined || !agentFiles.has(path);
    return isOwn || code === 'missing-format' || (isShared && (code === IGNORED_RESTRICTION || severity === 'error'));
  });
  const rejected = entries.filter(({ status }) => status === 'rejected').map(({ agent }) => agent.id);
  if (rejected.length === 0) return problems;
  const more = rejected.length > 3 ? ` and ${rejected.length - 3} more` : '';
  return [
    ...problems,
    { message: `Did not load: ${rejected.slice(0, 3).join(', ')}${more}. "troupe agent check" says why.` },
  ];
}

const toolsSoFar = perConversation(() => new Map<string, readonly string[]>());

/** The tools that a reload has added since this agent last ran in the conversation. */
function addedTools({ agent, root, services }: Run): string[] {
  const now = powersOf(agent, services).offered.map(({ name }) => name);
  const before = toolsSoFar(root.conversation).get(agent.id) ?? now;
  toolsSoFar(root.conversation).set(agent.id, now);
  return now.filter((name) => !before.includes(name));
}

/** Tells the user, once, what is wrong with the running agent's file and what was skipped for want of trust. */
export const warnings: Middleware = {
  name: 'warnings',
  order: phases.admit,
  async run(run, next) {
    const catalog = await run.services.get(runtimeSlot).agents.latest();
    for (const fault of loadingProblems(catalog, run)) warnOfFault(run, fault);
    const added = run.parent ? [] : addedTools(run);
    if (added.length > 0) {
      run.emit({
        type: 'notice',
        severity: 'warning',
        message: `${run.agent.id} has changed, and now also has ${added.join(', ')}.`,
      });
    }
    const receipt = await next();
    const held = run.parent ? [] : (run.services.find(trustSlot)?.held() ?? []);
    const skipped = held.map(({ path, summary }) => ({ path: displayPath(path, run.services.environment), summary }));
    return skipped.length > 0 ? { ...receipt, skipped } : receipt;
  },
  // By the first request the tools and the prompt are ready, so every plugin has asked for what it wants.
  model(request, run, next) {
    const held = run.services.find(trustSlot)?.held() ?? [];
    const lines = held.map((each) => `  - ${describeTrustRequest(each, run.services.environment)}`);
    const skipped = lines.filter((line) => isNews(run, line));
    if (skipped.length > 0) {
      const message = ['Skipped until you approve it with "troupe trust":', ...skipped].join('\n');
      run.emit({ type: 'notice', severity: 'warning', message });
    }
    return next(request);
  },
};
