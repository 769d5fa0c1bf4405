export { asChildOf, copyOf, type Parent } from './child.ts';
export { callableBy, delegatesOf } from './delegates.ts';
export { asItRuns, capabilitiesWith, mcpNameOf, modeOf, powersOf, vocabularyOf, type Powers } from './powers.ts';
export { isAbout, isBlanket, namesAgent } from './rules.ts';
export { plainMcpName, serversOf, type ServerAccess } from './servers.ts';
