import { randomUUID } from 'node:crypto';
import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import { slots, type CheckedCall, type Denial, type Doubt, type Effect } from './contract/index.ts';
import type { InvokeOptions, Middleware, Ruling, Run, Tool, ToolCall, ToolResult } from './contract/index.ts';
import type { Verdict, Vetting } from './contract/index.ts';
import { failure, messageOf, Refusal } from './errors.ts';
import { chain } from './middleware.ts';
import { capabilitiesOf } from './resolve-tools.ts';
import { Toolbox } from './toolbox.ts';
import { askGates, strictest } from './verdicts.ts';
import { unlessAborted } from './waiting.ts';

/** The only way to a tool: middleware, availability, schema, vetting, gates, approval. Every call gets one result. */
@injectable()
export class Checkpoint {
  constructor(
    private readonly run: ActiveRun,
    private readonly toolbox: Toolbox,
  ) {}

  async invoke(name: string, input: unknown, options: InvokeOptions): ReturnType<Run['invoke']> {
    return this.pass({ id: `invoked_${randomUUID()}`, name, input }, options);
  }

  /** Without `invoked`, the call is the model's own, in its format's words. */
  async pass(requested: ToolCall, invoked?: InvokeOptions): ReturnType<Run['invoke']> {
    const { run } = this;
    let denial: Denial | undefined;
    const through = chain<ToolCall, ToolResult>(
      run.layersWith('tool'),
      (layer, call, next) => layer.tool?.(call, run, next),
      (call) =>
        this.decideAndRun(call, invoked).catch((error: unknown) => {
          if (!(error instanceof Refusal)) return failure(error);
          denial = { tool: call.name, by: error.by, reason: error.message };
          return failure(`Refused: ${error.message}`);
        }),
    );
    const result = await through(requested).catch(failure);
    run.emit({ type: 'tool-end', call: requested, result, denial, by: invoked?.by });
    return { ...result, denial };
  }

  private async decideAndRun(call: ToolCall, invoked: InvokeOptions | undefined): Promise<ToolResult> {
    const { run } = this;
    run.signal.throwIfAborted();
    const by = invoked?.by;
    const { tool, input } = by ? await this.toolbox.canonical(call, by) : this.toolbox.translate(call);
    const effects = await this.effectsOf(tool, input);
    const checked = await this.vet({ id: call.id, name: call.name, given: call.input, tool, input, effects, by });

    const verdict = await askGates(checked, run);
    if (verdict.decision === 'deny') throw new Refusal('policy', verdict.reason);
    if (verdict.decision === 'ask' && !invoked?.approved) await this.seekApproval(checked, verdict);
    run.signal.throwIfAborted();

    run.emit({ type: 'tool-start', call, tool: tool.name, effects: checked.effects, by });
    // A start that could not be recorded has stopped the run.
    run.signal.throwIfAborted();
    return this.perform(checked, verdict);
  }

  private async effectsOf(tool: Tool, input: unknown): Promise<readonly Effect[]> {
    return tool.touches?.(input, this.run) ?? capabilitiesOf(tool).map((can) => ({ type: 'unspecified', can }));
  }

  private async vet(original: CheckedCall): Promise<CheckedCall> {
    let call = original;
    for (const layer of this.run.layersWith('vet')) {
      const { input, verdict } = (await this.vettingBy(layer, call)) ?? {};
      if (verdict?.decision === 'deny') throw new Refusal('policy', verdict.reason);
      if (input !== undefined) {
        // What was allowed earlier is no longer what would run.
        const vetted = call.vetted?.decision === 'allow' ? undefined : call.vetted;
        call = { ...call, input, given: undefined, effects: await this.effectsOf(call.tool, input), vetted };
      }
      call = { ...call, vetted: strictest([call.vetted, verdict]) };
    }
    return call;
  }

  private async vettingBy(layer: Middleware, call: CheckedCall): Promise<Vetting | undefined> {
    try {
      return await layer.vet?.(call, this.run);
    } catch (error) {
      this.run.signal.throwIfAborted();
      return { verdict: { decision: 'deny', reason: `The check "${layer.name}" failed: ${messageOf(error)}` } };
    }
  }

  private async seekApproval(call: CheckedCall, doubt: Doubt): Promise<void> {
    const { run } = this;
    const through = chain<void, Ruling | undefined>(
      run.layersWith('approve'),
      (layer, _, next) => layer.approve?.(call, doubt, run, next),
      async () => run.services.find(slots.approver)?.approve(call, doubt, run),
    );
    const ruling = await unlessAborted(run.signal, through());
    if (!ruling) throw new Refusal('unattended', `${doubt.reason} Nobody is there to approve it.`);
    if (ruling.decision === 'deny') throw new Refusal('user', ruling.reason);
    if (JSON.stringify(await this.effectsOf(call.tool, call.input)) !== JSON.stringify(call.effects)) {
      throw new Refusal('policy', 'What this call touches changed while it waited for approval.');
    }
  }

  private async perform(call: CheckedCall, verdict: Verdict): Promise<ToolResult> {
    const { run } = this;
    const { tool, input, effects } = call;
    const permits = async (effect: Effect): Promise<boolean> => {
      const { decision } = await askGates({ ...call, effects: [effect], vetted: undefined, probe: true }, run);
      return decision === 'allow' || decision === verdict.decision;
    };
    let ownResult: ToolResult | undefined;
    const runTool = async (): Promise<ToolResult> => {
      run.signal.throwIfAborted();
      try {
        const output = await tool.run(input, { run, callId: call.id, effects, permits });
        ownResult = typeof output === 'string' ? { content: [{ type: 'text', text: output }] } : output;
      } catch (error) {
        ownResult = failure(error);
      }
      return ownResult;
    };
    const through = chain<void, ToolResult>(
      run.layersWith('perform'),
      (layer, _, next) => layer.perform?.(call, run, next),
      runTool,
    );
    const result = await through().catch(failure);
    // Only what ran is in the receipt, and that stays true although a layer failed after it.
    if (ownResult) run.ledger.recordCall(effects, { ...ownResult, effects: result.effects ?? ownResult.effects });
    return result;
  }
}
