import { slots, type Effect, type Run, type Tool, type Verdict } from '@troupejs/core';

/** What the gates would say to a call that nobody has made. It asks nobody, and a gate that throws denies. */
export async function probe(
  run: Run,
  tool: Tool,
  input: unknown,
  effects: readonly Effect[],
): Promise<Verdict['decision']> {
  const call = { id: 'probe', name: tool.name, tool, input, effects, probe: true };
  const answers = await Promise.allSettled(run.services.all(slots.gate).map(async (gate) => gate.check(call, run)));
  const decisions = answers.map((answer) => (answer.status === 'fulfilled' ? answer.value?.decision : 'deny'));
  return (['deny', 'ask', 'allow'] as const).find((decision) => decisions.includes(decision)) ?? 'ask';
}
