import { injectable } from 'tsyringe';
import { ActiveRun } from './active-run.ts';
import { Checkpoint } from './checkpoint.ts';
import type { Message, ModelReply, ToolCall, ToolResult } from './contract/index.ts';
import { failure } from './errors.ts';
import type { Outcome } from './ledger.ts';
import { Toolbox } from './toolbox.ts';

const SUM_UP: Message = {
  role: 'user',
  content: [
    {
      type: 'text',
      text: 'This is your last turn, and tools are off. Say what you did, what you found and what remains.',
    },
  ],
  meta: { limit: true },
};

/** Ask the model, run its calls, repeat. */
@injectable()
export class Loop {
  constructor(
    private readonly run: ActiveRun,
    private readonly toolbox: Toolbox,
    private readonly checkpoint: Checkpoint,
  ) {}

  async answer(): Promise<Outcome> {
    const { run } = this;
    const { prompt } = run.request;
    const { maxTurns = Infinity, summarizeAtLimit } = run.agent;
    run.append({ role: 'user', content: typeof prompt === 'string' ? [{ type: 'text', text: prompt }] : prompt });
    await this.toolbox.refresh();
    const system = await this.buildSystemPrompt();

    for (let turn = 1; turn <= maxTurns; turn++) {
      await this.toolbox.refresh();
      for (const message of run.mailbox.take()) run.append(message);
      const textOnly = summarizeAtLimit === true && turn === maxTurns;
      if (textOnly) run.append(SUM_UP);
      const reply = await this.askModel(system, textOnly);

      const calls = reply.content.filter((part) => part.type === 'tool-call');
      await this.runCalls(calls, textOnly || reply.stop === 'refusal');
      run.signal.throwIfAborted();
      if (textOnly) break;
      if (!(await this.hasMoreToDo(reply, calls))) return outcomeOf(reply, reply.model ?? run.model.name);
    }
    return { status: 'limit', reason: `${run.agent.name} reached its limit of ${maxTurns} turns.` };
  }

  private async buildSystemPrompt(): Promise<string> {
    let system = this.run.agent.prompt;
    for (const layer of this.run.middleware) system = (await layer.system?.(system, this.run)) ?? system;
    return system;
  }

  private async askModel(system: string, textOnly: boolean): Promise<ModelReply> {
    const { run } = this;
    try {
      const reply = await run.line.send({
        system,
        messages: [...run.conversation.messages],
        tools: this.toolbox.listed,
        textOnly,
        effort: run.effort,
        sampling: run.agent.sampling,
        options: run.agent.modelOptions,
      });
      run.append({ role: 'assistant', content: reply.content, model: reply.model ?? run.model.name });
      return reply;
    } catch (error) {
      // The user has read this much, and their next message may be about it.
      const text = run.line.unfinished;
      if (text.trim()) {
        run.append({ role: 'assistant', content: [{ type: 'text', text }], model: run.model.name, interrupted: true });
      }
      throw error;
    }
  }

  /** Neighbouring calls that change nothing run together. Results join the history in the order of the calls. */
  private async runCalls(calls: readonly ToolCall[], withdrawn: boolean): Promise<void> {
    const results: Promise<ToolResult>[] = [];
    let barrier: Promise<unknown> = Promise.resolve();
    for (const call of calls) {
      const runsAlone = this.toolbox.mayChangeThings(call);
      const ready = runsAlone ? Promise.all(results) : barrier;
      const result = ready.then(() => (withdrawn ? failure('Tools are off.') : this.checkpoint.pass(call)));
      results.push(result);
      if (runsAlone) barrier = result;
    }
    for (const [index, { content, isError }] of (await Promise.all(results)).entries()) {
      const { id, name } = calls[index] as ToolCall;
      this.run.append({ role: 'tool', callId: id, name, content, isError });
    }
  }

  private async hasMoreToDo({ stop }: ModelReply, calls: readonly ToolCall[]): Promise<boolean> {
    const { run } = this;
    if (stop === 'refusal') return false;
    if (calls.length > 0 || stop === 'pause') return true;
    if (stop === 'length') return false;
    const { posted } = run.mailbox;
    for (const layer of run.middleware) {
      if (posted.aborted) break;
      const followUp = await layer.idle?.(run, posted);
      if (followUp) run.post(followUp);
    }
    return posted.aborted;
  }
}

function outcomeOf({ stop }: ModelReply, model: string): Outcome {
  if (stop === 'refusal') return { status: 'failed', reason: `${model} declined to answer. Reword the request.` };
  if (stop === 'length') return { status: 'limit', reason: `The answer was cut at the output limit of ${model}.` };
  return { status: 'done' };
}
