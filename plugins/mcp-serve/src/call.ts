import type { CallToolResult, ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import { messageOf, slots, TroupeError, type AgentDefinition, type Provision } from '@troupejs/core';
import { maskSecrets, printer, type CommandContext } from '@troupejs/kit/contracts';
import { provideUser } from './elicitation.ts';
import { runnable } from './offer.ts';
import { Progress } from './progress.ts';
import { failure, masked, resultOf } from './result.ts';

/** The way back to the host for as long as one call lasts. */
export interface Line {
  /** Aborts when the host cancels the call or goes away. */
  readonly signal: AbortSignal;
  report(progress: number, message: string): void;
  /** Absent when the host has no forms. It never rejects: a form that was not answered is cancelled. */
  readonly ask?: (form: ElicitRequestFormParams, signal: AbortSignal) => Promise<ElicitResult>;
}

interface Task {
  readonly agent: AgentDefinition;
  readonly prompt: string;
  /** The names of the tools that this server offers. */
  readonly ownTools: readonly string[];
}

/** Runs an agent in a conversation of its own, under the flags of the server. */
export async function answerCall(task: Task, line: Line, context: CommandContext): Promise<CallToolResult> {
  const { runtime, runOptions } = context;
  const print = printer(context);
  const progress = new Progress((count, message) => line.report(count, maskSecrets(runtime, message)));
  const asking = line.ask ? [provideUser(line.ask)] : [];
  const conversation = runtime.open({ provide: [refuseLoops(task.ownTools), ...asking] });
  try {
    const receipt = await conversation.send({
      ...runOptions,
      agent: runnable(task.agent),
      prompt: task.prompt,
      isFromModel: true,
      signal: line.signal,
      onEvent(event, run) {
        if (event.type === 'notice' && event.severity === 'warning') print.warning(event.message);
        progress.note(event, run);
      },
    });
    return masked(runtime, resultOf(receipt));
  } catch (error) {
    if (!TroupeError.is(error)) throw error;
    return masked(runtime, failure(error.message));
  } finally {
    progress.stop();
    await conversation.close().catch((error: unknown) => print.warning(`The clean-up failed: ${messageOf(error)}`));
  }
}

/** An agent reads the host's MCP configuration, and so finds this server. Each call through it would get a new budget. */
function refuseLoops(ownTools: readonly string[]): Provision {
  const reason = 'That tool starts another Troupe, outside the limits of this run. Delegate to the agent instead.';
  return (host) =>
    host.add(slots.gate, () => ({
      name: 'mcp-serve',
      check: ({ tool }) => (tool.mcp && ownTools.includes(tool.mcp.tool) ? { decision: 'deny', reason } : undefined),
    }));
}
