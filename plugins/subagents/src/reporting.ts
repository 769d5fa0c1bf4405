import { phases, type Middleware } from '@troupejs/core';
import { teamOf } from './team.ts';

/** Brings the reports of background children to their parent, whose run never ends while one is still working. */
export const reporting: Middleware = {
  name: 'subagent-reports',
  // Ahead of the layers that take an idle run for one that has finished.
  order: phases.prepare,
  event(event, run) {
    if (event.type === 'run-start') teamOf(run).postReports(run);
    if (event.type === 'message') teamOf(run).noteHeard(run, event.message);
  },
  async idle(run, posted) {
    await teamOf(run).awaitReport(posted);
    return undefined;
  },
  finish: (run) => teamOf(run).stopAll(),
};
