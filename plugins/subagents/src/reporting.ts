import type { Message, Middleware, Run } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';
import { teamOf } from './team.ts';

function reportsFor(run: Run): Message | undefined {
  const text = teamOf(run).takeReports(run);
  return text
    ? userMessage(`This comes from your subagents, not from the user.\n\n${text}`, { subagents: true })
    : undefined;
}

/** Brings the reports of background children to their parent, whose run never ends while one is still working. */
export const reporting: Middleware = {
  name: 'subagent-reports',
  model(request, run, next) {
    const message = request.purpose === undefined ? reportsFor(run) : undefined;
    if (!message) return next(request);
    run.append(message);
    return next({ ...request, messages: [...request.messages, message] });
  },
  async idle(run) {
    await teamOf(run).awaitReport();
    return run.signal.aborted ? undefined : reportsFor(run);
  },
  finish: (run) => teamOf(run).stopAll(),
};
