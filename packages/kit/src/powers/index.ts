export { asChildOf, copyOf, type Parent } from './child.ts';
export { callableBy, delegatesOf } from './delegates.ts';
export { mcpToolsBeyond, type McpGain } from './mcp-gains.ts';
export { mcpNameOf, plainMcpName } from './mcp-names.ts';
export { isIncluded, McpReach, type McpName, type McpServerFilter } from './mcp-reach.ts';
export { asItRuns, capabilitiesWith, modeOf, powersOf, type Powers } from './powers.ts';
export { decidingRules, isAbout, isBlanket, namesAgent } from './rules.ts';
export { configuredServers, serversOf, serversSeenBy, type ServerAccess } from './servers.ts';
export { vocabularyOf } from './vocabulary.ts';
