import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import { Checkpoint, failure } from './checkpoint.ts';
import type { Message, ModelReply, Receipt, ToolCall, ToolResult } from './contract/index.ts';
import { messageOf, TroupeError } from './errors.ts';
import type { Outcome } from './ledger.ts';
import { capabilitiesOf } from './resolve-tools.ts';

const SUM_UP = 'This is your last turn, and tools are off. Say what you did, what you found and what remains.';

/** Ask the model, run its calls, repeat. */
@injectable()
export class Loop {
  constructor(
    private readonly run: ActiveRun,
    private readonly checkpoint: Checkpoint,
  ) {}

  async answer(): Promise<Receipt> {
    const { run } = this;
    this.requireSafeguards();
    const [session, agent, model] = [run.conversation.id, run.agent.id, run.model.name];
    run.emit({ type: 'run-start', session, agent, model, parent: run.parent?.id });
    const { prompt } = run.request;
    run.append({ role: 'user', content: typeof prompt === 'string' ? [{ type: 'text', text: prompt }] : prompt });
    const outcome = await this.takeTurns().catch((error): Outcome => ({ status: 'failed', reason: messageOf(error) }));
    for (const layer of run.middleware) await layer.finish?.(run);
    return run.receipt(outcome);
  }

  private requireSafeguards(): void {
    const { agent, middleware } = this.run;
    const missing = agent.requires?.find((need) => !middleware.some((layer) => layer.honours?.includes(need)));
    if (missing === undefined) return;
    const message = `${agent.id} must not run without "${missing}", which no installed plugin provides. Install one, or take it out of ${agent.source.path ?? 'the definition'}.`;
    throw new TroupeError('missing-safeguard', message);
  }

  private async takeTurns(): Promise<Outcome> {
    const { run } = this;
    const { toolbox } = this.checkpoint;
    const { maxTurns = Infinity, summarizeAtLimit, sampling, modelOptions: options } = run.agent;
    await toolbox.refresh();
    let system = run.agent.prompt;
    for (const layer of run.middleware) system = (await layer.system?.(system, run)) ?? system;

    for (let turn = 1; turn <= maxTurns; turn++) {
      await toolbox.refresh();
      const textOnly = summarizeAtLimit === true && turn === maxTurns;
      if (textOnly) run.append({ role: 'user', content: [{ type: 'text', text: SUM_UP }], meta: { limit: true } });
      const [messages, tools, effort] = [[...run.conversation.messages], toolbox.listed, run.effort];
      const reply = await run.callModel({ system, messages, tools, textOnly, effort, sampling, options });
      run.append({ role: 'assistant', content: reply.content, model: run.model.name });

      const calls = reply.content.filter((part) => part.type === 'tool-call');
      await this.runCalls(calls, textOnly || reply.stop === 'refusal');
      run.signal.throwIfAborted();
      if (textOnly) break;
      if (reply.stop !== 'refusal' && (calls.length > 0 || reply.stop === 'pause')) continue;
      const followUp = reply.stop === 'end' ? await this.findFollowUp() : undefined;
      if (!followUp) return outcomeOf(reply, run.model.name);
      run.append(followUp);
    }
    return { status: 'limit', reason: `${run.agent.name} reached its limit of ${maxTurns} turns.` };
  }

  /** Neighbouring calls that change nothing run together. Results join the history in the order of the calls. */
  private async runCalls(calls: readonly ToolCall[], withdrawn: boolean): Promise<void> {
    const results: Promise<ToolResult>[] = [];
    let barrier: Promise<unknown> = Promise.resolve();
    for (const call of calls) {
      const alone = this.mayChangeThings(call);
      const ready = alone ? Promise.all(results) : barrier;
      const result = ready.then(() => (withdrawn ? failure('Tools are off.') : this.checkpoint.pass(call)));
      results.push(result);
      if (alone) barrier = result;
    }
    for (const [index, { content, isError }] of (await Promise.all(results)).entries()) {
      const { id, name } = calls[index] as ToolCall;
      this.run.append({ role: 'tool', callId: id, name, content, isError });
    }
  }

  private mayChangeThings(call: ToolCall): boolean {
    const tools = this.checkpoint.toolbox.get(call.name)?.tools ?? [];
    return tools.flatMap(capabilitiesOf).some((can) => can !== 'read' && can !== 'network');
  }

  private async findFollowUp(): Promise<Message | undefined> {
    for (const layer of this.run.middleware) {
      const message = await layer.idle?.(this.run);
      if (message) return message;
    }
    return undefined;
  }
}

function outcomeOf({ stop }: ModelReply, model: string): Outcome {
  if (stop === 'refusal') return { status: 'failed', reason: `${model} declined to answer. Reword the request.` };
  if (stop === 'length') return { status: 'limit', reason: `The answer was cut at the output limit of ${model}.` };
  return { status: 'done' };
}
