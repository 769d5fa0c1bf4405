import { TroupeError, type Conversation, type Run, type RunOptions, type Services } from '@troupejs/core';
import type { PermissionLayer, PermissionSettings, RuleBook, UserRule } from '@troupejs/kit/contracts';
import { perConversation, perRun } from '@troupejs/kit/tools';
import { changeSavedRules, DECISIONS, readSavedRules } from './saved-rules.ts';
import { parseRule } from './user-rules.ts';

/** `edition` counts the changes, so that a run knows when to read the rules again. */
const added = perConversation(() => ({ rules: [] as UserRule[], edition: 0 }));
const parsed = perRun(() => ({ layer: [] as PermissionLayer, edition: -1 }));

export const ruleBook: RuleBook = {
  list,
  async add(conversation, rule) {
    parseRule(rule, conversation.services);
    await change(conversation, rule, (others) => [...others, rule]);
  },
  async remove(conversation, rule) {
    if (rule.source !== 'configuration' && rule.source !== 'flags')
      return change(conversation, rule, (others) => others);
    const place = rule.source === 'flags' ? 'on the command line' : 'under "permissions" in the configuration';
    throw new TroupeError('fixed-rule', `The rule ${rule.text} was given ${place}. Remove it there, and start again.`);
  },
};

/** All of the user's rules. Deny beats ask beats allow, whatever their order and source. */
export function userLayer({ root }: Run): PermissionLayer {
  const { edition } = added(root.conversation);
  const known = parsed(root);
  if (known.edition !== edition) {
    known.layer = layerOf(list(root.conversation, root.request), root.services);
    known.edition = edition;
  }
  return known.layer;
}

export function layerOf(rules: readonly UserRule[], services: Services): PermissionLayer {
  return DECISIONS.flatMap((decision) =>
    rules
      .filter((rule) => rule.decision === decision && rule.source !== 'answer')
      .flatMap((rule) => parseRule(rule, services)),
  );
}

/** An "always" for one very call. */
export function rememberAnswer(conversation: Conversation, text: string): void {
  if (!isAnswered(conversation, text)) added(conversation).rules.push({ decision: 'allow', text, source: 'answer' });
}

export function isAnswered(conversation: Conversation, text: string): boolean {
  return added(conversation).rules.some((rule) => rule.source === 'answer' && rule.text === text);
}

function list(conversation: Conversation, options: RunOptions): UserRule[] {
  const { environment } = conversation.services;
  const rulesIn = (settings: PermissionSettings | undefined, source: UserRule['source']): UserRule[] =>
    DECISIONS.flatMap((decision) => settings?.[decision]?.map((text) => ({ decision, text, source })) ?? []);
  return [
    ...rulesIn(environment.settings.permissions, 'configuration'),
    ...rulesIn(options.permissions, 'flags'),
    ...readSavedRules(environment),
    ...added(conversation).rules,
  ];
}

async function change(
  conversation: Conversation,
  { decision, text, source }: UserRule,
  withOthers: (others: UserRule[]) => UserRule[],
): Promise<void> {
  const { environment } = conversation.services;
  const own = added(conversation);
  const changed = (rules: readonly UserRule[]): UserRule[] =>
    withOthers(rules.filter((rule) => rule.decision !== decision || rule.text !== text || rule.source !== source));
  if (source === 'project') await changeSavedRules(changed, environment);
  else own.rules = changed(own.rules);
  own.edition++;
}
