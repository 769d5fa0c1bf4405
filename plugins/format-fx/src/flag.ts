import { TroupeError } from '@troupejs/core';
import type { AgentFlag } from '@troupejs/kit/contracts';

export const profileFlag: AgentFlag = {
  name: 'profile',
  description: 'the fx profile to run',
  select(name, { entries }) {
    const profiles = entries.filter(({ agent }) => agent.source.format === 'fx');
    const found = profiles.find(({ agent }) => agent.name === name);
    if (found?.status === 'rejected')
      throw new TroupeError('broken-agent', `fx: ${found.agent.rejected} (${found.agent.source.path})`);
    if (found) return found.agent.id;
    const names = profiles.flatMap(({ status, agent }) => (status === 'loaded' ? agent.name : [])).sort();
    throw new TroupeError('unknown-agent', `fx: no profile named '${name}'. Profiles: ${names.join(', ')}`);
  },
};
