import type { Run } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';
import { shown } from './disk.ts';
import { recordedIn, type Recorded } from './recorded.ts';
import { filesMoved, shortened } from './report.ts';
import { movesOf, type Move } from './restore/story.ts';
import { Journal } from './store/journal.ts';

/** By journal, how long its file of moves was when the model was last told. */
type Told = Record<string, number>;

/** Tells the model of each undo and redo that it has not heard of, whichever process made it. */
export function tellOfMoves(run: Run): void {
  const { conversation, services } = run;
  const notes = conversation.messages.flatMap((message) => (message.role === 'user' && message.meta?.undo) || []);
  const earlier: Told = Object.assign({}, ...notes);
  const told: Told = {};
  const news: string[] = [];
  for (const recorded of recordedIn(conversation)) {
    const journal = new Journal(recorded.journal, services.environment);
    const { size } = journal.moves;
    const move = size > (earlier[journal.id] ?? 0) ? movesOf(journal).at(-1) : undefined;
    if (!move) continue;
    told[journal.id] = size;
    news.push(...describe(move, recorded));
  }
  if (news.length === 0) return;
  const advice =
    'Read these files again before you rely on them, and do not repeat what was undone unless you are asked to.';
  run.post(userMessage(['<undo from="Troupe, not the user">', ...news, advice, '</undo>'].join('\n'), { undo: told }));
}

function describe(move: Move, { title }: Recorded): string[] {
  const verb = move.direction === 'undo' ? 'undid' : 'brought back, after an undo,';
  return [
    `Before their latest message, the user ${verb} your changes to these files in answer to "${title}":`,
    ...shortened(filesMoved(move).map(({ path }) => `- ${shown(path)}`)),
    ...shortened(move.problems.map(({ path }) => `${shown(path)} was left as it was.`)),
    ...(move.isDone ? [] : ['That was interrupted, so it may not have reached all of them.']),
  ];
}
