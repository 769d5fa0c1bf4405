import { sessionStoreSlot, shortId, type ChatCommandContext, type Choice } from '@troupejs/kit/contracts';
import { oneLine, plural } from '@troupejs/kit/text';
import { restingChat, timelineOf } from './chat-commands.ts';
import { LIMITS, moveChapter } from './report.ts';
import { toReverse } from './restore/story.ts';
import { isUndone, unfinishedMove, type Chapter } from './restore/timeline.ts';
import { concernsFile } from './version.ts';

/** A message that the user can go back to. */
interface Point {
  readonly run: string;
  readonly prompt: string;
  /** It and the later ones, as far as their files stand, newest first. */
  readonly chapters: readonly Chapter[];
  readonly isSaved: boolean;
  readonly isFirst: boolean;
}

export async function rewind(context: ChatCommandContext): Promise<void> {
  const { dialog } = context;
  const chat = restingChat(context);
  const timeline = timelineOf(context);
  const points = await pointsOf(context, timeline.chapters());
  if (points.length === 0) return dialog.say('There is no earlier message to go back to.');
  const picked = await dialog.choose(
    'Go back to before which message?',
    points.toReversed().map((point) => ({ value: point.run, label: oneLine(point.prompt, 70), hint: filesOf(point) })),
  );
  const point = points.find(({ run }) => run === picked);
  const what = point && (await dialog.choose('Take back', choicesAt(point)));
  if (!point || !what) return;

  const { id } = chat.conversation;
  const next = { ...(point.isFirst ? {} : { resume: id, fork: { before: point.run } }), draft: point.prompt };
  // First, because the user may still decline, and because it ends the jobs that could write again.
  if (what !== 'files' && !(await chat.switchConversation(next))) return;
  if (what !== 'conversation') {
    dialog.say([...point.chapters.map((chapter) => moveChapter('undo', chapter, timeline).text), LIMITS].join('\n'));
  }
  if (what !== 'files') dialog.say(`The conversation as it was is kept: /resume ${shortId(id)}`);
}

async function pointsOf(context: ChatCommandContext, chapters: readonly Chapter[]): Promise<Point[]> {
  const { conversation } = restingChat(context);
  const store = conversation.messages.length > 0 ? context.runtime.find(sessionStoreSlot) : undefined;
  const saved = await store?.read?.(conversation.id);
  const runs = saved?.runs ?? chapters.map(({ run, title }) => ({ id: run, prompt: title }));
  const standing = chapters.filter((chapter) => !isUndone(chapter) || unfinishedMove(chapter, 'undo')).reverse();
  return runs.flatMap(({ id, prompt }, index) => {
    const later = new Set(runs.slice(index).map((run) => run.id));
    const own = standing.filter(({ run }) => later.has(run));
    if (prompt === undefined || (!saved && own.length === 0)) return [];
    return { run: id, prompt, chapters: own, isSaved: saved !== undefined, isFirst: index === 0 };
  });
}

function choicesAt(point: Point): Choice<'both' | 'files' | 'conversation'>[] {
  const files = { value: 'files', label: 'Only the files', hint: filesOf(point) } as const;
  const conversation = { value: 'conversation', label: 'Only the conversation', hint: 'the files stay' } as const;
  if (!point.isSaved) return [files];
  if (point.chapters.length === 0) return [conversation];
  return [{ value: 'both', label: 'The files and the conversation' }, files, conversation];
}

function filesOf({ chapters }: Point): string {
  const steps = chapters.flatMap((chapter) => [...toReverse(chapter, 'undo').values()].flat());
  const { size } = new Set(steps.filter(concernsFile).map(({ path }) => path));
  return size === 0 ? 'no files changed since' : `${plural(size, 'file')} changed since`;
}
