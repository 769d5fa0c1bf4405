import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import type { ToolCall } from './contract/model.ts';
import { slots } from './contract/plugin.ts';
import type { Denial } from './contract/run.ts';
import type { CheckedCall, Effect, Gate, Tool, ToolResult, Verdict } from './contract/tool.ts';
import { messageOf } from './errors.ts';
import { chain } from './middleware.ts';
import { capabilitiesOf } from './resolve-tools.ts';
import { findMismatch } from './schema.ts';
import { Toolbox } from './toolbox.ts';

const GATE_TIMEOUT_MS = 15 * 60_000;

class Refusal extends Error {
  constructor(
    readonly by: Denial['by'],
    reason: string,
  ) {
    super(reason);
  }
}

/** The only way to a tool: middleware, availability, schema, gates, approval. Every call gets exactly one result. */
@injectable()
export class Checkpoint {
  constructor(
    private readonly run: ActiveRun,
    readonly toolbox: Toolbox,
  ) {}

  async pass(requested: ToolCall): Promise<ToolResult> {
    let denial: Denial | undefined;
    const through = chain<ToolCall, ToolResult>(
      this.run.middleware,
      (layer, call, next) => layer.tool?.(call, this.run, next),
      (call) =>
        this.execute(call).catch((error: unknown) => {
          if (!(error instanceof Refusal)) return failure(error);
          denial = { tool: call.name, by: error.by, reason: error.message };
          return failure(`Refused: ${error.message}`);
        }),
    );
    const result = await through(requested).catch(failure);
    this.run.emit({ type: 'tool-end', call: requested, result, denial });
    return result;
  }

  private async execute(call: ToolCall): Promise<ToolResult> {
    const { run } = this;
    run.signal.throwIfAborted();
    const checked = await this.prepare(call);
    const verdict = await this.judge(checked);
    if (verdict.decision === 'deny') throw new Refusal('policy', verdict.reason);
    if (verdict.decision === 'ask') await this.seekApproval(checked, verdict);
    run.signal.throwIfAborted();

    const { tool, input, effects } = checked;
    const permits = async (effect: Effect): Promise<boolean> => {
      const { decision } = await this.judge({ ...checked, effects: [effect], probe: true });
      return decision === 'allow' || decision === verdict.decision;
    };
    run.emit({ type: 'tool-start', call, tool: tool.name, effects });
    const output = await tool.run(input, { run, callId: call.id, effects, permits });
    return typeof output === 'string' ? { content: [{ type: 'text', text: output }] } : output;
  }

  private async prepare({ id, name, input: given, malformed }: ToolCall): Promise<CheckedCall> {
    const offered = this.toolbox.get(name);
    if (!offered) {
      const names = this.toolbox.listed.map((spec) => spec.name).join(', ') || 'none';
      throw new Refusal('agent', `${this.run.agent.name} has no tool "${name}". Its tools: ${names}.`);
    }
    const mismatch = malformed ?? findMismatch(offered.spec.parameters, given);
    if (mismatch !== undefined) throw new Error(`Invalid arguments for ${name}. ${mismatch}`);

    const { tool: canonical, input } = offered.alias?.translate(given as Record<string, unknown>) ?? {
      tool: name,
      input: given,
    };
    const tool = offered.tools.find((each) => each.name === canonical);
    if (!tool) throw new Refusal('agent', `${this.run.agent.name} may not use ${name} in this way.`);
    return { id, name, tool, input, effects: await this.effectsOf(tool, input) };
  }

  private async effectsOf(tool: Tool, input: unknown): Promise<readonly Effect[]> {
    return tool.touches?.(input, this.run) ?? capabilitiesOf(tool).map((can) => ({ type: 'unspecified', can }));
  }

  private async judge(call: CheckedCall): Promise<Verdict> {
    const verdicts = await Promise.all(this.run.services.all(slots.gate).map((gate) => this.consult(gate, call)));
    const find = (decision: Verdict['decision']): Verdict | undefined => verdicts.find((v) => v?.decision === decision);
    return find('deny') ?? find('ask') ?? find('allow') ?? { decision: 'ask', reason: 'No gate allows this call.' };
  }

  private async consult(gate: Gate, call: CheckedCall): Promise<Verdict | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => (timer = setTimeout(reject, GATE_TIMEOUT_MS, 'it timed out')));
    try {
      return await this.run.unlessStopped(Promise.race([gate.check(call, this.run), late]));
    } catch (error) {
      this.run.signal.throwIfAborted();
      return { decision: 'deny', reason: `The gate "${gate.name}" failed: ${messageOf(error)}` };
    } finally {
      clearTimeout(timer);
    }
  }

  private async seekApproval(call: CheckedCall, question: Extract<Verdict, { decision: 'ask' }>): Promise<void> {
    const approver = this.run.services.find(slots.approver);
    const answer = approver && (await this.run.unlessStopped(approver.approve(call, question, this.run)));
    if (!answer) throw new Refusal('unattended', `${question.reason} Nobody is there to approve it.`);
    if (answer.decision === 'deny') throw new Refusal('user', answer.reason);
    if (JSON.stringify(await this.effectsOf(call.tool, call.input)) !== JSON.stringify(call.effects)) {
      throw new Refusal('policy', 'What this call touches changed while it waited for approval.');
    }
  }
}

export function failure(error: unknown): ToolResult {
  return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
}
