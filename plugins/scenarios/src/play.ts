import type { Provision, Receipt, Run, RunEvent, RunOptions, Runtime, ToolCall } from '@troupejs/core';
import type { Scenario } from './scenario.ts';

/** What happened in a scenario's whole tree, in order. */
export interface Outcome {
  /** That of the message that counts, with the children and the cost of all. */
  readonly receipt: Receipt;
  readonly calls: readonly { readonly agent: string; readonly call: ToolCall; readonly refusal?: string }[];
  readonly delegated: readonly string[];
  readonly turns: number;
}

export interface Direction {
  /** The user's, which beat the scenario's own. */
  readonly options: RunOptions;
  readonly provide: readonly Provision[];
  readonly signal: AbortSignal;
  readonly warn?: (message: string) => void;
}

const LIMITS = { maxTurns: 200, timeoutSeconds: 600 };

export async function play(scenario: Scenario, stage: Runtime, direction: Direction): Promise<Outcome> {
  const { options, provide, signal, warn } = direction;
  const calls: Outcome['calls'][number][] = [];
  const delegated: string[] = [];
  const requested = new Map<string, number>();
  let turns = 0;
  const onEvent = (event: RunEvent, { agent }: Run): void => {
    if (event.type === 'run-start' && event.parent) delegated.push(event.agent);
    if (event.type === 'notice' && event.severity === 'warning') warn?.(event.message);
    if (event.type === 'message' && event.message.role === 'assistant') {
      turns++;
      for (const call of event.message.content.filter((part) => part.type === 'tool-call')) {
        requested.set(event.run + call.id, calls.push({ agent: agent.id, call }) - 1);
      }
    }
    const index = event.type === 'tool-end' ? requested.get(event.run + event.call.id) : undefined;
    if (event.type === 'tool-end' && index !== undefined)
      calls[index] = { agent: agent.id, call: event.call, refusal: event.denial?.reason };
  };

  const conversation = stage.open({ provide });
  const request = { ...optionsFor(scenario, stage, options), signal, onEvent };
  const receipts: Receipt[] = [];
  for (const prompt of scenario.prompt) receipts.push(await conversation.send({ ...request, prompt }));
  await conversation.close();
  return { receipt: combined(receipts), calls, delegated, turns };
}

export function optionsFor({ agent, permissions = {} }: Scenario, stage: Runtime, given: RunOptions): RunOptions {
  const both = (key: 'allow' | 'deny'): string[] => [...(permissions[key] ?? []), ...(given.permissions?.[key] ?? [])];
  return {
    ...given,
    agent,
    permissions: { ...permissions, ...given.permissions, allow: both('allow'), deny: both('deny') },
    limits: { ...LIMITS, ...stage.environment.settings.limits, ...given.limits },
  };
}

function combined(receipts: readonly Receipt[]): Receipt {
  const counting = receipts.find(({ status }) => status === 'failed') ?? (receipts.at(-1) as Receipt);
  const costs = receipts.map(({ costUsd }) => costUsd);
  return { ...counting, children: receipts.flatMap(({ children }) => children), costUsd: sumOf(costs) };
}

/** One unknown cost makes the whole unknown. */
export function sumOf(costs: readonly (number | null)[]): number | null {
  if (!costs.every((cost) => cost !== null)) return null;
  return Number(costs.reduce((total, cost) => total + cost, 0).toFixed(10));
}
