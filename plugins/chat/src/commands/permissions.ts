import { TroupeError } from '@troupejs/core';
import { PERMISSION_MODES, ruleBookSlot } from '@troupejs/kit/contracts';
import type { PermissionMode, RuleScope, UserRule } from '@troupejs/kit/contracts';
import type { Chat } from '../chat.ts';
import { pad, wrap } from '../terminal/layout.ts';

const DECISIONS = ['deny', 'ask', 'allow'] as const;
const MODES: Readonly<Record<PermissionMode, string>> = {
  'read-only': 'Refuses writes, and commands that do more than read',
  ask: 'Asks before writes, other commands and the network',
  auto: 'Edits and routine commands go ahead',
  'full-access': 'Everything but what a rule denies goes ahead',
};
const SOURCES: Readonly<Record<UserRule['source'], string>> = {
  configuration: 'your configuration',
  flags: 'the command line',
  project: 'saved for this project',
  conversation: 'this conversation',
  answer: 'this conversation',
};
const USAGE = `Use /permissions MODE (${PERMISSION_MODES.join(', ')}), or allow, ask, deny or remove and a rule.`;

export async function permissions(chat: Chat, argument: string): Promise<void> {
  const [, word = '', text = ''] = /^(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
  const verb = word.toLowerCase() || (await pick(chat));
  if (verb === undefined) return;
  const mode = text ? undefined : PERMISSION_MODES.find((each) => each === verb);
  const decision = DECISIONS.find((each) => each === verb);
  if (mode) setMode(chat, mode);
  else if (decision || verb === 'add') await addRule(chat, decision, text);
  else if (verb === 'remove') await removeRule(chat, text);
  else throw new TroupeError('usage', `There is no mode "${argument}". ${USAGE}`);
}

function rulesOf({ runtime, tab }: Chat): UserRule[] {
  const rules = runtime.find(ruleBookSlot)?.list(tab.conversation, tab.choices.options) ?? [];
  return DECISIONS.flatMap((decision) => rules.filter((rule) => rule.decision === decision));
}

function pick(chat: Chat): Promise<string | undefined> {
  const { runtime, dialogs, tab, theme } = chat;
  const { agent } = tab.choices;
  const rows = [
    ...rulesOf(chat).map((rule) => ({ ...rule, source: SOURCES[rule.source] })),
    ...(agent.permissions ?? []).flat().flatMap(({ decision, text, origin }) => {
      const source = origin?.path ? theme.path(origin.path) : `the agent ${theme.line(agent.name)}`;
      return decision === 'defer' ? [] : { decision, text, source };
    }),
  ];
  const body = (width: number): string[] => [
    '',
    ...(rows.length > 0 ? [] : [theme.dim('There are no rules.')]),
    ...rows.flatMap(({ decision, text, source }) =>
      wrap(theme.dim(pad(decision, 7)), `${theme.exact(text)}  ${theme.dim(source)}`, width),
    ),
  ];
  const changes = [
    { value: 'add', label: 'Add a rule…' },
    { value: 'remove', label: 'Remove a rule…' },
  ];
  const items = [
    ...PERMISSION_MODES.map((value) => ({ value, hint: MODES[value] })),
    ...(runtime.find(ruleBookSlot) ? changes : []),
  ];
  return dialogs.choose({ title: theme.bold('Permissions'), body }, items, { initial: tab.mode.mode });
}

function setMode({ tab }: Chat, mode: PermissionMode): void {
  tab.choices.setMode(mode);
  tab.user.reconsider();
  const { agent, isPlanning } = tab.choices;
  const cause =
    (tab.turn?.isPlanning ?? isPlanning) ? 'Planning' : `The file of ${(tab.turn?.run?.agent ?? agent).name}`;
  const held = tab.mode.mode === mode ? '' : ` ${cause} holds it to ${tab.mode.mode}.`;
  tab.transcript.tell('info', `The mode is ${mode}${tab.turn ? ', from the next call of every agent' : ''}.${held}`);
}

async function addRule(chat: Chat, given: UserRule['decision'] | undefined, typed: string): Promise<void> {
  const { runtime, dialogs, tab } = chat;
  const decision =
    given ??
    (await dialogs.choose(
      'Which kind of rule?',
      DECISIONS.map((value) => ({ value })),
    ));
  const text = decision && (typed || (await dialogs.text('The rule, such as shell(npm test *) or read(.env)')));
  if (!decision || !text) return;
  const scopes = (['conversation', 'project'] as const).map((value) => ({ value, label: SOURCES[value] }));
  const source = await dialogs.choose<RuleScope>(`Where is ${decision} ${text} kept?`, scopes);
  if (!source) return;
  await runtime.get(ruleBookSlot).add(tab.conversation, { decision, text, source });
  tab.user.reconsider();
  tab.transcript.tell('info', `Added: ${decision} ${text} (${SOURCES[source]}).`);
}

async function removeRule(chat: Chat, typed: string): Promise<void> {
  const { runtime, dialogs, tab, theme } = chat;
  const rules = rulesOf(chat).filter(({ text }) => !typed || text === typed);
  if (rules.length === 0)
    throw new TroupeError('usage', `You have no rule${typed ? ` ${typed}` : 's'}. /permissions lists them.`);
  const items = rules.map(({ decision, text, source }, index) => ({
    value: String(index),
    label: `${decision} ${theme.exact(text)}`,
    hint: SOURCES[source],
  }));
  const rule = rules[typed && rules.length === 1 ? 0 : Number(await dialogs.choose('Remove which rule?', items))];
  if (!rule) return;
  await runtime.get(ruleBookSlot).remove(tab.conversation, rule);
  tab.user.reconsider();
  tab.transcript.tell('info', `Removed: ${rule.decision} ${rule.text}.`);
}
