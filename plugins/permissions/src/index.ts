import budget from '@troupejs/budget';
import { API_VERSION, phases, slots, type Middleware, type Plugin } from '@troupejs/core';
import { onlyReadsSlot, ruleBookSlot, ruleMatcherSlot } from '@troupejs/kit/contracts';
import masking from '@troupejs/masking';
import { approver } from './approver.ts';
import { onlyReads } from './assess.ts';
import { gate } from './gate.ts';
import { ruleBook, userLayer } from './rule-book.ts';
import { ruleMatcher } from './rule-matcher.ts';
import { listening } from './wishes.ts';
import { withholding } from './withholding.ts';

/** A rule that cannot be read stops the run before it starts, and not at the call that it was meant for. */
const ruleCheck: Middleware = {
  name: 'rule-check',
  order: phases.admit,
  run(run, next) {
    userLayer(run);
    return next();
  },
};

export default {
  name: 'permissions',
  apiVersion: API_VERSION,
  brings: [budget, masking],
  setup(host) {
    host.add(slots.gate, () => gate);
    host.add(slots.approver, () => approver);
    host.add(onlyReadsSlot, () => onlyReads);
    host.add(ruleBookSlot, () => ruleBook);
    host.add(ruleMatcherSlot, () => ruleMatcher);
    for (const layer of [ruleCheck, listening, withholding]) host.add(slots.middleware, () => layer);
  },
} satisfies Plugin;
