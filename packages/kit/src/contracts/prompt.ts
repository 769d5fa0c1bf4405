import { defineSlot, type AgentDefinition, type Awaitable, type Run } from '@troupejs/core';

export interface PromptSection {
  readonly text: string;
  /** The file that it came from, or a few words on what it is. */
  readonly source: string;
}

/** Puts an agent's system prompt together without starting a run, so that it can also be shown. */
export interface PromptBuilder {
  sections(agent: AgentDefinition, cwd: string): Promise<readonly PromptSection[]>;
}

export const promptBuilderSlot = defineSlot<PromptBuilder>('promptBuilder');

/** What an agent must still know once a summary has replaced its history, such as its open to-dos. */
export const standingFactsSlot = defineSlot<(run: Run) => Awaitable<string | undefined>>('standingFacts');
