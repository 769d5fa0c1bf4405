import { defineSlot, type Conversation, type RunOptions } from '@troupejs/core';

/** How long a rule that the user adds holds. Those of a project are saved outside it. */
export type RuleScope = 'conversation' | 'project';

export interface UserRule {
  readonly decision: 'allow' | 'ask' | 'deny';
  /** As `--allow` takes it. */
  readonly text: string;
  /** `answer`: an "always" for one very call, whose text is a description. */
  readonly source: RuleScope | 'answer' | 'configuration' | 'flags';
}

/** The user's own rules. A change binds the next call of a running tree. */
export interface RuleBook {
  list(conversation: Conversation, options: RunOptions): readonly UserRule[];
  /** Throws a `TroupeError` for a rule that cannot be read. */
  add(conversation: Conversation, rule: UserRule & { readonly source: RuleScope }): Promise<void>;
  /** Throws a `TroupeError` for a rule of the configuration or the flags. */
  remove(conversation: Conversation, rule: UserRule): Promise<void>;
}

export const ruleBookSlot = defineSlot<RuleBook>('ruleBook');
