import type { Effect, Run } from '@troupejs/core';
import type { ApprovalRequest, RuleScope } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { NO, YES } from '../prompts/dialogs.ts';
import type { Item } from '../prompts/items.ts';
import type { PanelContent } from '../prompts/panel.ts';
import { chop, fit, hang, wrap } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { diff } from './diff.ts';
import { nameOf } from './tree.ts';

const VERBS: Readonly<Record<Effect['type'], string>> = {
  execute: 'run a command',
  write: 'change files',
  network: 'reach the network',
  mcp: 'call an MCP tool',
  delegate: 'delegate',
  read: 'read',
  unspecified: 'use a tool',
};

/** The agents from the top down to this one. */
export function askerOf(run: Run, theme: Theme): string {
  return (run.parent ? `${askerOf(run.parent, theme)} ${theme.dim('›')} ` : '') + nameOf(run.agent, theme);
}

/** All that a call would do, with nothing cut and nothing invisible. */
export function approval({ call, run, reason, changes }: ApprovalRequest, theme: Theme): PanelContent {
  const verbatim =
    (mark: string, text: string): Block =>
    (width) =>
      theme
        .exact(text)
        .split('\n')
        .flatMap((line, row) => hang(theme.dim(row === 0 ? mark : '│ '), chop(line, width - 2)));

  const described = call.effects.flatMap((effect): Block[] => {
    if (effect.type === 'execute') {
      const place = effect.cwd ?? run.cwd;
      const isElsewhere = place !== run.services.environment.cwd;
      return [verbatim('$ ', effect.command), ...(isElsewhere ? [verbatim('  ', `in ${theme.path(place)}`)] : [])];
    }
    if (effect.type === 'network') return [verbatim('→ ', effect.target)];
    if (effect.type === 'delegate') return [verbatim('→ ', effect.agent)];
    if (effect.type !== 'read' && effect.type !== 'write') return [];
    const { path, realPath = path } = effect;
    if (realPath === path && changes.some((change) => change.path === path)) return [];
    const link = realPath === path ? '' : `, which is really ${theme.path(realPath)}`;
    const verb = effect.type === 'write' ? (effect.change ?? 'write') : 'read';
    return [verbatim('→ ', `${verb} ${theme.path(path)}${link}`)];
  });
  const isAllSaid = changes.length > 0 || (described.length > 0 && call.effects.every(speaksForItself));
  const input = isAllSaid ? [] : [verbatim('  ', `${call.name} ${JSON.stringify(call.input, null, 2)}`)];
  const blocks = [...described, ...input, ...changes.map((change) => diff(change, theme))];

  const [, verb = VERBS.unspecified] =
    Object.entries(VERBS).find(([type]) => call.effects.some((effect) => effect.type === type)) ?? [];
  const task = run.parent ? [theme.dim(`Its task: ${theme.line(textOf({ content: run.request.prompt }))}`)] : [];
  // A reason that only repeats the one thing shown takes room from it.
  const commands = call.effects.flatMap((effect) => (effect.type === 'execute' ? `Running "${effect.command}"` : []));
  const subject = /^(.*) needs approval\.$/.exec(reason)?.[1];
  const isEvident = subject !== undefined && (changes.length > 0 || commands.includes(subject));
  return {
    title: `${askerOf(run, theme)} wants to ${verb}${theme.dim(placeOf(call.id, run))}`,
    accent: theme.yellow,
    body: (width) => [
      ...task.map((line) => fit(line, width)),
      '',
      ...blocks.flatMap((block) => block(width, true)),
      ...(isEvident ? [] : ['', ...wrap('', theme.exact(reason), width).map(theme.dim)]),
    ],
  };
}

export function approvalChoices(
  { call, always, offer }: ApprovalRequest,
  theme: Theme,
): Item<'once' | 'always' | RuleScope | 'refuse'>[] {
  const once = { value: 'once', label: 'Allow once', words: YES } as const;
  const refuse = { value: 'refuse', label: 'Refuse, and stop', words: NO } as const;
  if (offer) {
    const covered = theme.exact(offer.label);
    return [
      once,
      { value: 'conversation', label: `Allow for this conversation: ${covered}` },
      { value: 'project', label: `Allow always in this project: ${covered}` },
      refuse,
    ];
  }
  if (!always) return [once, refuse];
  const covered = call.effects.some(({ type }) => type === 'execute') ? 'exactly this command' : theme.exact(always);
  return [once, { value: 'always', label: `Allow for this conversation: ${covered}` }, refuse];
}

/** Which of its turn's calls this is, when there are several. */
function placeOf(id: string, { conversation }: Run): string {
  const reply = conversation.messages.findLast((message) => message.role === 'assistant');
  const calls = reply?.content.filter((part) => part.type === 'tool-call') ?? [];
  const index = calls.findIndex((call) => call.id === id);
  return calls.length > 1 && index >= 0 ? ` (${index + 1} of ${calls.length})` : '';
}

function speaksForItself({ type }: Effect): boolean {
  return type === 'execute' || type === 'read';
}
