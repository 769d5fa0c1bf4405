import { runtimeSlot, type Catalog, type Middleware, type Run } from '@troupejs/core';
import { describeTrustRequest, trustSlot } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { perConversation } from '@troupejs/kit/tools';

const alreadySaid = perConversation(() => new Set<string>());

/** Those of `lines` that this conversation has not heard yet. */
function news(run: Run, lines: readonly string[]): string[] {
  const said = alreadySaid(run.root.conversation);
  return lines.filter((line) => !said.has(line) && said.add(line));
}

function loadingProblems({ entries, diagnostics }: Catalog, run: Run): string[] {
  const agentFiles = new Set(entries.map(({ agent }) => agent.source.path));
  const problems = diagnostics
    .filter(({ path, code, severity }) => {
      const isOwn = path !== undefined && path === run.agent.source.path;
      return isOwn || code === 'missing-format' || (severity === 'error' && !agentFiles.has(path));
    })
    .map(({ path, line, message }) => {
      const place = [path && displayPath(path, run.services.environment), line].filter(Boolean).join(':');
      return place ? `${place}: ${message}` : message;
    });
  const rejected = entries.filter(({ status }) => status === 'rejected').map(({ agent }) => agent.id);
  if (rejected.length === 0) return problems;
  const more = rejected.length > 3 ? ` and ${rejected.length - 3} more` : '';
  return [...problems, `Did not load: ${rejected.slice(0, 3).join(', ')}${more}. "troupe agent check" says why.`];
}

/** Tells the user, once, what is wrong with the running agent's file and what was skipped for want of trust. */
export const warnings: Middleware = {
  name: 'warnings',
  async run(run, next) {
    const catalog = await run.services.get(runtimeSlot).agents.latest();
    for (const message of news(run, loadingProblems(catalog, run))) {
      run.emit({ type: 'notice', severity: 'warning', message });
    }
    return next();
  },
  // By the first request the tools and the prompt are ready, so every plugin has asked for what it wants.
  model(request, run, next) {
    const held = run.services.find(trustSlot)?.held() ?? [];
    const lines = held.map((each) => `  - ${describeTrustRequest(each, run.services.environment)}`);
    const skipped = news(run, lines);
    if (skipped.length > 0) {
      const message = ['Skipped until you approve it with "troupe trust":', ...skipped].join('\n');
      run.emit({ type: 'notice', severity: 'warning', message });
    }
    return next(request);
  },
};
