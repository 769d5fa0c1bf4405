import { existsSync, writeFileSync } from 'node:fs';
import { messageOf, type AgentDefinition, type Receipt, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { newKeptFile } from '@troupejs/kit/files';
import { plural } from '@troupejs/kit/text';
import type { Member } from './member.ts';

const MOST_REFUSALS = 5;
const MOST_FILES = 50;
const [HEAD, TAIL] = [24_000, 8_000];
/** A last message this short may be only a sign-off. */
const SIGN_OFF = 500;
const SHORTEST_REPORT = 200;
const POINTS_BACK = /\b(above|earlier|previous|preceding|already)\b/i;

/** What a parent is told. The facts come from the receipt and stand first, so that the child's words cannot pose as them. */
export function reportOf(member: Member, agent: AgentDefinition, receipt: Receipt, services: Services): string {
  const { status, reason, denials, worktree } = receipt;
  const changed = [...new Set(filesChangedIn(receipt))];
  const more = changed.length > MOST_FILES ? ` and ${changed.length - MOST_FILES} more` : '';
  const lacks = member.worktree?.lacks ?? 0;
  const facts = [
    `Subagent "${member.facts.name}" (${agent.id}): ${status === 'limit' ? 'limit reached' : status}. ${reason ?? ''}`.trim(),
    'rejected' in agent && `It had no tools, because its definition did not load: ${String(agent.rejected)}`,
    changed.length > 0 && `Files changed: ${changed.slice(0, MOST_FILES).join(', ')}${more}`,
    worktree && `Its changes are in the worktree ${worktree.path}, on the branch ${worktree.branch}.`,
    lacks > 0 && `Its worktree lacked ${plural(lacks, 'commit')} of the branch that is checked out.`,
    ...denials.slice(0, MOST_REFUSALS).map((denial) => `Refused ${denial.tool}: ${denial.reason}`),
  ];
  const text = shortened(withWhatItMeans(receipt.text, member.words), services);
  const words = text ? `${status === 'done' ? '' : 'Its partial work:\n'}${text}` : 'It wrote no report.';
  return `${facts.filter(Boolean).join('\n')}\n\n${words}`;
}

/** For a child that was at work when Troupe was killed. */
export function reportOfKilled({ facts, worktree, words }: Member, services: Services): string {
  const last = words.at(-1);
  const lines = [
    `The subagent "${facts.name}" had not reported when Troupe stopped. Its work so far is kept: continue it by that name.`,
    worktree &&
      existsSync(worktree.path) &&
      `Its changes are in the worktree ${worktree.path}, on the branch ${worktree.branch}.`,
    last && `The last that it wrote:\n${shortened(last, services)}`,
  ];
  return lines.filter(Boolean).join('\n');
}

/** A child often writes its report, then makes one more call, and ends with "see above", which its parent cannot. */
function withWhatItMeans(last: string, words: readonly string[]): string {
  const [longest] = words.slice(0, -1).toSorted((a, b) => b.length - a.length);
  if (longest === undefined || last.length > SIGN_OFF) return last;
  const isMeant = POINTS_BACK.test(last) || longest.length > Math.max(SHORTEST_REPORT, 2 * last.length);
  return isMeant ? `${longest}\n\n${last}` : last;
}

function shortened(text: string, services: Services): string {
  if (text.length <= HEAD + TAIL) return text;
  const masked = maskSecrets(services, text);
  const gap = `[${masked.length - HEAD - TAIL} characters are left out here. ${saved(masked, services)}]`;
  return [masked.slice(0, HEAD), gap, masked.slice(-TAIL)].join('\n').toWellFormed();
}

function saved(text: string, { environment }: Services): string {
  try {
    const file = newKeptFile('output', 'report.txt', environment);
    writeFileSync(file, text, { mode: 0o600 });
    return `The whole report is in ${file}`;
  } catch (error) {
    return `They could not be saved: ${messageOf(error)}`;
  }
}

function filesChangedIn({ filesChanged, children }: Receipt): string[] {
  return [...filesChanged, ...children.flatMap(filesChangedIn)];
}
