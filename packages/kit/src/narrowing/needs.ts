import type { NarrowingRequest } from '../contracts/index.ts';
import { powersOf } from '../powers/index.ts';

/** For tools that lean on each other: with any of `used`, the agent also keeps those of `kept` that it has. */
export function alsoNeeding(
  request: NarrowingRequest,
  used: readonly string[],
  kept: readonly string[],
): NarrowingRequest {
  const { agent, services, needs } = request;
  if (!used.some((tool) => needs.tools.includes(tool))) return request;
  const held = kept.filter((name) => powersOf(agent, services).tools.some((tool) => tool.name === name));
  return { ...request, needs: { ...needs, tools: [...new Set([...needs.tools, ...held])] } };
}

/** The format's names for the tools that the agent has and can do without. */
export function unneededNames({ agent, services, needs }: NarrowingRequest): string[] {
  return powersOf(agent, services)
    .offered.filter(({ tools }) => !tools.some(({ name, implied }) => implied || needs.tools.includes(name)))
    .map(({ name }) => name);
}
