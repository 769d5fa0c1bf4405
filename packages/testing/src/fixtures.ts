import { API_VERSION, slots, type AgentDefinition, type Plugin, type Provision } from '@troupejs/core';
import type { ScriptedReply } from '@troupejs/provider-script';

/** A turn in which the model calls one tool. */
export function call(name: string, input: unknown = {}): ScriptedReply {
  return { calls: [{ name, input }] };
}

/** An agent of the format `test`. Unless told otherwise it has every tool, under the canonical names. */
export function testAgent(name = 'agent', fields: Partial<AgentDefinition> = {}): AgentDefinition {
  return {
    id: `test:${name}`,
    name,
    description: `The ${name} of a test.`,
    source: { format: 'test', scope: 'project' },
    mode: 'all',
    prompt: `You are ${name}.`,
    tools: { base: 'all', rules: [] },
    mcp: { base: 'all', rules: [] },
    ...fields,
  };
}

export function testPlugin(name: string, setup: Provision): Plugin {
  return { name, apiVersion: API_VERSION, setup };
}

/** Stands in for the permissions plugin where a test is about something else. */
export const allowEverything = testPlugin('allow-everything', (host) => {
  host.add(slots.gate, () => ({ name: 'allow-everything', check: () => ({ decision: 'allow' }) }));
});
