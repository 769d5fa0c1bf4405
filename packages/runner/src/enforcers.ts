import { isHonoured, phases, TroupeError, type Middleware, type Run } from '@troupejs/core';
import { limitsOf } from '@troupejs/kit/contracts';

/** For each safeguard, the plugin that usually honours it, and the first of a run's limits that relies on it. */
const ENFORCERS = [
  { safeguard: 'rules', plugin: 'permissions', limitOf: firstRule },
  { safeguard: 'budget', plugin: 'budget', limitOf: firstCap },
  { safeguard: 'output-schema', plugin: 'structured-output', limitOf: answerSchema },
];

/** A plugin can be switched off, but a limit cannot vanish with it. */
export const requireEnforcers: Middleware = {
  name: 'enforcers',
  // Inside the layers that settle the agent, which may give it more rules.
  order: phases.limit,
  run(run, next) {
    for (const { safeguard, plugin, limitOf } of ENFORCERS) {
      const limit = isHonoured(safeguard, run.services) ? undefined : limitOf(run);
      if (limit === undefined) continue;
      const cause = `${run.agent.id} cannot start, because no plugin enforces ${limit}.`;
      const step = `Set "${plugin}" to true under "plugins" in the configuration, or add a plugin that honours "${safeguard}".`;
      throw new TroupeError('missing-safeguard', `${cause} ${step}`);
    }
    return next();
  },
};

function firstRule({ agent, root, services }: Run): string | undefined {
  const users = [root.request.permissions, services.environment.settings.permissions];
  const own = (agent.permissions ?? []).flat().filter(({ decision }) => decision === 'deny' || decision === 'ask');
  const [rule] = [
    ...users.flatMap((each) => [...(each?.deny ?? []), ...(each?.ask ?? [])]),
    ...own.map(({ text, origin }) => (origin?.path ? `${text} (${origin.path})` : text)),
  ];
  if (rule !== undefined) return `the rule ${rule}`;
  const modes = [users.find((each) => each?.mode)?.mode, agent.permissionMode?.mode];
  const mode = modes.find((each) => each !== undefined && each !== 'full-access');
  return mode && `the permission mode ${mode}`;
}

function answerSchema({ request }: Run): string | undefined {
  return request.outputSchema && 'the schema of its answer';
}

function firstCap(run: Run): string | undefined {
  const limits = limitsOf(run);
  const name = (['maxTurns', 'maxCostUsd', 'timeoutSeconds'] as const).find((each) => limits[each] < Infinity);
  if (name) return `the limit ${name}`;
  return run.agent.timeoutSeconds === undefined ? undefined : 'its time limit';
}
