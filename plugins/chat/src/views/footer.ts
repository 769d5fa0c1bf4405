import { visibleWidth } from '@earendil-works/pi-tui';
import { formatTokens, plural } from '@troupejs/kit/text';
import { unlessThrown } from '../conversation/choices.ts';
import type { Tab } from '../conversation/tab.ts';
import { dotted, fit, spinner, spread } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { nameOf } from './tree.ts';

/** While a run lasts it shows what is in force for that run, and what waits for the next message apart. */
export function statusLine(tab: Tab, theme: Theme, width: number): string {
  const { meter, choices, turn } = tab;
  const agent = turn?.run?.agent ?? choices.agent;
  // A model that cannot be used is explained when a message is sent.
  const model = unlessThrown(() => turn?.run?.model ?? choices.model);
  const window = model?.provider.describe?.(model.id).contextWindow;
  const used = (tokens: number): string => (window ? `${Math.round((100 * tokens) / window)}%` : formatTokens(tokens));
  const context = meter.contextTokens !== undefined && `context ${used(meter.contextTokens)}`;
  const jobs = tab.runningJobs.length > 0 && plural(tab.runningJobs.length, 'job');
  const right = theme.dim(dotted([jobs, context, meter.cost]));

  const { mode } = tab.mode;
  const paint = { 'read-only': theme.green, ask: theme.dim, auto: theme.yellow, 'full-access': theme.red }[mode];
  // Several formats have a mode of the same name.
  const { scope, format } = agent.source;
  const kind = (turn ?? choices).isPlanning ? 'planning' : scope === 'builtin' && format !== 'troupe' && format;
  const who = nameOf(agent, theme) + (kind ? theme.dim(` (${kind})`) : '');
  const effort = turn?.run ? turn.run.effort : (choices.options.effort ?? agent.effort);
  const next =
    turn?.isOutdatedBy(choices) && `next: ${choices.isPlanning ? 'plan' : theme.line(choices.agent.name, 20)}`;
  const left = (name: string): string =>
    [`  ${who}`, name, effort && theme.dim(theme.line(effort, 10)), paint(mode), next]
      .filter(Boolean)
      .join(theme.dim(' · '));
  const room = width - visibleWidth(left(' ') + right) - 1;
  const name = model && theme.line(model.name.length > room ? model.id.replace(/.*\//, '') : model.name);
  return spread(left(name ? theme.dim(fit(name, room)) : theme.red('no model')), right, width);
}

export function tabBar(tabs: readonly Tab[], front: Tab, theme: Theme, width: number): string[] {
  if (tabs.length < 2) return [];
  const labels = tabs.map((tab, index) => {
    const label = `${index + 1} ${theme.line(tab.choices.agent.name, 20)}`;
    if (tab === front) return theme.bold(`[${label}]`);
    if (tab.user.asking) return theme.yellow(`${label} needs you`);
    if (tab.turn) return theme.dim(`${label} ${spinner()}`);
    return tab.printed < tab.transcript.blocks.length ? `${label} ${theme.green('●')}` : theme.dim(label);
  });
  return [spread(`  ${labels.join('   ')}`, theme.dim('ctrl+n switches'), width)];
}
