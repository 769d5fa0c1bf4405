import { messageOf, namesOf } from '@troupejs/core';
import type { AgentDefinition, Message, Receipt, Run } from '@troupejs/core';
import { asChildOf } from '@troupejs/kit/powers';
import { textOf } from '@troupejs/kit/text';
import { WORKTREE_EVENT, type WorktreeFacts } from './isolation.ts';

/** What is saved with the session about a child, so that it can be continued after a resume. */
export interface MemberFacts {
  readonly name: string;
  readonly session: string;
  readonly agent: string;
  readonly scope?: string;
  readonly isCopy: boolean;
  readonly model?: string;
  readonly effort?: string;
  readonly instructions?: string;
}

/** One named child, and its history between tasks. */
export class Member {
  isWorking = false;
  /** Where it last worked, if that was a worktree. */
  worktree: WorktreeFacts | undefined;
  private taskStart = 0;

  constructor(
    readonly facts: MemberFacts,
    private messages: readonly Message[],
    /** Absent after a resume, until its file has been read again. */
    public definition?: AgentDefinition,
  ) {}

  /** What it has written in its latest task, oldest first. */
  get words(): string[] {
    const answers = this.messages.slice(this.taskStart).filter(({ role }) => role === 'assistant');
    return answers.map(textOf).filter((text) => text.trim() !== '');
  }

  answersTo(name: string): boolean {
    const wanted = name.trim().toLowerCase();
    if (this.definition) return namesOf(this.definition).includes(wanted);
    return this.facts.agent === wanted || this.facts.agent.endsWith(`:${wanted}`);
  }

  /** Its conversation closes after each task, so that its servers and jobs do not outlive the work. */
  async work(parent: Run, definition: AgentDefinition, prompt: string, signal?: AbortSignal): Promise<Receipt> {
    const { session: id, model, effort, instructions } = this.facts;
    const own = { ...definition, prompt: [definition.prompt, instructions].filter(Boolean).join('\n\n') };
    const conversation = parent.conversation.open({ id, messages: this.messages });
    this.definition = definition;
    this.isWorking = true;
    this.taskStart = this.messages.length;
    try {
      const agent = asChildOf(parent, own);
      return await conversation.send({
        parent,
        agent,
        prompt,
        signal,
        effort,
        model: own.delegation?.forcedModel ?? model,
        onEvent: (event, source) => {
          const isOwnWorktree = event.type === 'custom' && event.name === WORKTREE_EVENT && source.parent === parent;
          if (isOwnWorktree) this.worktree = event.data as WorktreeFacts;
        },
      });
    } finally {
      this.messages = conversation.messages;
      await conversation.close().catch((error: unknown) => {
        const message = `The clean-up after ${definition.id} failed: ${messageOf(error)}`;
        parent.emit({ type: 'notice', severity: 'warning', message });
      });
      this.isWorking = false;
    }
  }
}
