import type { ContentBlock, PromptResponse, SessionMode, SessionModeState, StopReason } from '@agentclientprotocol/sdk';
import {
  messageOf,
  TroupeError,
  type AgentDefinition,
  type RunOptions,
  type RunStatus,
  type Runtime,
} from '@troupejs/core';
import { listPromptCommands } from '@troupejs/kit/commands';
import type { OpenedConversation } from '@troupejs/kit/contracts';
import type { Editor } from './editor.ts';
import { explained } from './errors.ts';
import { toContentPart } from './prompt.ts';
import { historyUpdates, report } from './updates.ts';

const STOP_REASONS: Readonly<Record<Exclude<RunStatus, 'failed'>, StopReason>> = {
  done: 'end_turn',
  denied: 'end_turn',
  limit: 'max_turn_requests',
  interrupted: 'cancelled',
};

/** One conversation, as the editor sees it. Its modes are the agents that can run at the top level. */
export class Session {
  private options: RunOptions;
  private readonly unsaidWarnings: string[];
  private stop = new AbortController();

  constructor(
    readonly id: string,
    private readonly runtime: Runtime,
    private readonly opened: OpenedConversation,
    private readonly editor: Editor,
  ) {
    this.options = opened.options;
    this.unsaidWarnings = [...opened.warnings];
  }

  async modes(): Promise<SessionModeState> {
    const catalog = await this.runtime.agents.latest();
    const { agent } = this.options;
    const current = typeof agent === 'object' ? agent : catalog.find(agent);
    const others = catalog.entries
      .flatMap((entry) => (entry.status === 'loaded' ? entry.agent : []))
      .filter(({ id, mode, hidden }) => id !== current.id && mode !== 'subagent' && !hidden);
    // Several formats have a "plan" or a "build", so a name alone would not tell them apart.
    const toMode = ({ id, description }: AgentDefinition): SessionMode => ({ id, name: id, description });
    return this.editor.masked({ currentModeId: current.id, availableModes: [current, ...others].map(toMode) });
  }

  /** The user's prompts and skills, which a run expands when a message starts with one. */
  private async offerCommands(): Promise<void> {
    const { agent } = this.options;
    const { source } = typeof agent === 'object' ? agent : (await this.runtime.agents.latest()).find(agent);
    const { commands } = await listPromptCommands(this.runtime, source.format);
    const availableCommands = commands.map(({ name, description = '', hint }) => ({
      name,
      description,
      input: hint === undefined ? undefined : { hint },
    }));
    this.editor.send({ sessionUpdate: 'available_commands_update', availableCommands });
  }

  /** An editor drops updates for a session that it has not heard of, so this waits for the answer to go out. */
  offerCommandsSoon(): void {
    setImmediate(() => void this.offerCommands().catch((error: unknown) => this.unsaidWarnings.push(messageOf(error))));
  }

  selectAgent(name: string): Promise<void> {
    return explained(this.runtime, async () => {
      const { id, mode } = (await this.runtime.agents.load()).find(name);
      if (mode === 'subagent') throw new TroupeError('not-primary', `${id} can only be delegated to. Choose another.`);
      this.options = { ...this.options, agent: id };
      this.offerCommandsSoon();
    });
  }

  prompt(blocks: readonly ContentBlock[], withdrawn: AbortSignal): Promise<PromptResponse> {
    return explained(this.runtime, async () => {
      const { editor } = this;
      const signal = AbortSignal.any([this.stop.signal, withdrawn]);
      for (const warning of this.unsaidWarnings.splice(0)) editor.note(warning);
      try {
        const { status, reason = status } = await this.opened.conversation.send({
          ...this.options,
          prompt: blocks.map(toContentPart),
          signal,
          onEvent: (event, run) => report(event, run, editor),
        });
        if (signal.aborted) return { stopReason: 'cancelled' };
        if (status === 'failed') throw new Error(reason);
        if (status !== 'done') editor.note(reason);
        return { stopReason: STOP_REASONS[status] };
      } catch (error) {
        if (signal.aborted) return { stopReason: 'cancelled' };
        throw error;
      } finally {
        await editor.caughtUp();
      }
    });
  }

  cancel(): void {
    this.stop.abort();
    this.stop = new AbortController();
  }

  async replay(): Promise<void> {
    for (const update of historyUpdates(this.opened.conversation.messages)) this.editor.send(update);
    await this.editor.caughtUp();
  }

  close(): Promise<void> {
    return this.runtime.close();
  }
}
