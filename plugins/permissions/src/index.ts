import { API_VERSION, slots, type Middleware, type Plugin } from '@troupejs/core';
import { approver } from './approver.ts';
import { budget } from './budget.ts';
import { gate } from './gate.ts';
import { masking } from './masking.ts';
import { userLayer } from './user-rules.ts';

/** A rule that cannot be read stops the run before it starts, and not at the call that it was meant for. */
const ruleCheck: Middleware = {
  name: 'rule-check',
  order: -100,
  run(run, next) {
    userLayer(run);
    return next();
  },
};

export default {
  name: 'permissions',
  apiVersion: API_VERSION,
  setup(host) {
    host.add(slots.gate, () => gate);
    host.add(slots.approver, () => approver);
    for (const layer of [ruleCheck, masking, budget]) host.add(slots.middleware, () => layer);
  },
} satisfies Plugin;
