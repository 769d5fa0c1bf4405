import { defineSlot, type Run } from '@troupejs/core';
import type { StandardTools } from './standard-tools.ts';

export type WebSearchQuery = StandardTools['web_search'];

/** A model provider's own search. It is a request beside the conversation, and counts in the run's receipt. */
export interface WebSearch {
  readonly name: string;
  /** Whether this run's model is one of that provider's. A query never goes to any other. */
  serves(run: Run): boolean;
  /** Text for the model: what was found, then the title and address of each source. */
  search(query: WebSearchQuery, run: Run): Promise<string>;
}

export const webSearchSlot = defineSlot<WebSearch>('webSearch');
