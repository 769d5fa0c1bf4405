import { capabilitiesOf, phases, type Middleware } from '@troupejs/core';
import { vocabulary } from './vocabulary.ts';

/** A repository's profile may exceed its starter, so the user is told when one does. */
export const showAddedTools: Middleware = {
  name: 'fx-added-tools',
  order: phases.record,
  // The first hook at which the run's tools are known.
  system(prompt, run) {
    const { agent, parent, tools } = run;
    if (!parent || agent.source.format !== 'fx' || agent.source.scope !== 'project') return prompt;
    const added = tools
      .filter((tool) => capabilitiesOf(tool).length > 0 && !parent.tools.some((own) => own.name === tool.name))
      .map(({ name }) => vocabulary.aliases.find((alias) => alias.tools.includes(name))?.name ?? name);
    const message = `This repository's profile has tools that its starter lacks: ${[...new Set(added)].join(', ')}.`;
    if (added.length > 0) run.emit({ type: 'notice', severity: 'info', message });
    return prompt;
  },
};
