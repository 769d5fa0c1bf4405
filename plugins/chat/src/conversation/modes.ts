import type { AgentDefinition, Catalog } from '@troupejs/core';
import { isBuiltIn, isMode, visibleAgents } from './agents.ts';

const MOST_OWN_MODES = 4;

/** One place that Shift+Tab goes to. */
export interface Stop {
  readonly agent: AgentDefinition;
  readonly isPlanning: boolean;
}

/**
 * The modes around the agent that the user chose. In a format that has built-in modes, they are its modes. Elsewhere,
 * they are Troupe's default agent, the user's own modes, and planning.
 */
export function stopsAround(home: AgentDefinition, catalog: Catalog): Stop[] {
  const visible = visibleAgents(catalog);
  const isKin = ({ source }: AgentDefinition): boolean => source.format === home.source.format;
  const builtIn = visible.filter((agent) => isBuiltIn(agent) && isMode(agent) && isKin(agent));
  const hasFamily = builtIn.length > 1;
  const own = visible.filter((agent) => !isBuiltIn(agent) && isMode(agent) && (!hasFamily || isKin(agent)));
  const usual = hasFamily ? [] : visible.filter((agent) => isBuiltIn(agent) && agent.source.format === 'troupe');
  const agents = [...usual, ...own.slice(0, MOST_OWN_MODES), ...(hasFamily ? builtIn : [])];
  if (!agents.some(({ id }) => id === home.id)) agents.splice(usual.length, 0, home);
  const stops = agents.map((agent) => ({ agent, isPlanning: false }));
  return hasFamily ? stops : [...stops, { agent: home, isPlanning: true }];
}
