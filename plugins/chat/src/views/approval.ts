import type { Effect, Run } from '@troupejs/core';
import type { ApprovalRequest } from '@troupejs/kit/contracts';
import type { PanelContent } from '../prompts/panel.ts';
import { chop, hang, wrap } from '../terminal/layout.ts';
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
export function approval({ call, run, reason, changes, always }: ApprovalRequest, theme: Theme): PanelContent {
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

  const isCommand = call.effects.some(({ type }) => type === 'execute');
  const scope = always && `"Always" covers ${isCommand ? 'exactly this command' : theme.exact(always)}.`;
  const note = [theme.exact(theme.line(reason, 300)), scope].filter(Boolean).join(' ');
  const [, verb = VERBS.unspecified] =
    Object.entries(VERBS).find(([type]) => call.effects.some((effect) => effect.type === type)) ?? [];
  return {
    title: `${askerOf(run, theme)} wants to ${verb}`,
    accent: theme.yellow,
    body: (width) => [
      '',
      ...blocks.flatMap((block) => block(width, true)),
      '',
      ...wrap('', note, width).map(theme.dim),
    ],
  };
}

function speaksForItself({ type }: Effect): boolean {
  return type === 'execute' || type === 'read';
}
