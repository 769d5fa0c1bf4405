import type { AgentDefinition, Services } from '@troupejs/core';
import { vocabularyOf } from './vocabulary.ts';

/** Stands for whatever a wildcard matches. No rule spells it out. */
export const ANY_NAME = '\u{fffd}';

/** An MCP tool's name as the agent's format would write it. With no tool, what all of that server's names start with. */
export function mcpNameOf(agent: AgentDefinition, services: Services, server: string, tool = ''): string {
  return spellMcpName(vocabularyOf(agent, services)?.mcpName, server, tool);
}

/** `template` is a vocabulary's `mcpName`. */
export function spellMcpName(template: string | undefined, server: string, tool: string): string {
  return (template ?? 'mcp__{server}__{tool}').replace(/\{(server|tool)\}/g, (_, part) =>
    part === 'server' ? server : tool,
  );
}

/** Formats replace unusual characters with `_`, and a rule may spell a name either way. */
export function plainMcpName(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}

/** A name that fits the pattern, and no narrower one. */
export function withoutWildcards(pattern: string): string {
  return pattern.replace(/\*+/g, ANY_NAME.repeat(2)).replaceAll('?', ANY_NAME);
}

/** The reverse: an example, as a person would write all that it stands for. */
export function asPattern(example: string): string {
  return example.replaceAll(ANY_NAME.repeat(2), '*').replaceAll(ANY_NAME, '?');
}

/** The patterns for what may follow the prefix in a name that fits the whole pattern. */
export function examplesAfter(prefix: string, pattern: string): string[] {
  let rests = [pattern];
  for (const character of prefix) rests = [...new Set(rests.flatMap((rest) => after(character, rest)))];
  return rests.filter(Boolean);
}

function after(character: string, pattern: string): string[] {
  if (pattern.startsWith('*')) return [pattern, ...after(character, pattern.replace(/^\*+/, ''))];
  if (pattern.startsWith('?')) return [pattern.slice(1)];
  return pattern.startsWith(character) ? [pattern.slice(character.length)] : [];
}
