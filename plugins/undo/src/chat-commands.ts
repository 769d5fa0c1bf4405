import { TroupeError } from '@troupejs/core';
import { jobsIn, type ChatCommandContext, type OpenChat } from '@troupejs/kit/contracts';
import { plural } from '@troupejs/kit/text';
import { asFileChange, changesOf } from './changes.ts';
import { recordedIn } from './recorded.ts';
import { moveNext, notCovered } from './report.ts';
import { Timeline } from './restore/timeline.ts';
import type { Direction } from './store/journal.ts';

export async function diff(context: ChatCommandContext): Promise<void> {
  const { dialog, runtime } = context;
  const timeline = timelineOf(context);
  const changes = Array.from(changesOf(timeline), (change) => asFileChange(change, runtime.environment.cwd));
  const count = plural(new Set(changes.map(({ path }) => path)).size, 'file');
  if (changes.length > 0) await chatOf(context).showChanges(`This conversation changed ${count}`, changes);
  else dialog.say('This conversation has no changes on record.');
  const notes = notCovered(timeline.chapters());
  if (notes.length > 0) dialog.say(notes.join('\n'));
}

export function move(direction: Direction, context: ChatCommandContext): void {
  const { conversation } = restingChat(context);
  const jobs = jobsIn(conversation).filter((job) => job.isRunning());
  const { text } = moveNext(direction, timelineOf(context));
  context.dialog.say(
    jobs.length > 0 ? `${text}\nWhat runs in the background may change files again. See /jobs.` : text,
  );
}

export function timelineOf(context: ChatCommandContext): Timeline {
  return new Timeline(recordedIn(chatOf(context).conversation), context.runtime.environment);
}

export function restingChat(context: ChatCommandContext): OpenChat {
  const chat = chatOf(context);
  if (chat.isBusy) throw new TroupeError('busy', 'The agent is still at work. Wait for it, or press Esc first.');
  return chat;
}

function chatOf({ chat }: ChatCommandContext): OpenChat {
  if (chat) return chat;
  throw new TroupeError('no-chat', 'This command works only in the chat. See "troupe session --help".');
}
