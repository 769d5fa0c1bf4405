import type { ContentPart, Message, Run } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { shownPath } from '@troupejs/kit/tools';
import type { Attachment } from './mentions.ts';

const MOST_ATTACHMENTS = 20;
/** The user is watching, and has Esc. */
const OWN_COMMAND_MS = 24 * 3_600_000;

/** The message that carries the files which the user named, as far as the read rules allow. There may be none. */
export async function readAttachments(attachments: readonly Attachment[], run: Run): Promise<Message[]> {
  const content: ContentPart[] = [];
  for (const [index, attachment] of attachments.entries()) {
    const { path, lines } = attachment;
    const name = shownPath(run, path) + (lines ? `:${lines.first}-${lines.last}` : '');
    const read =
      index < MOST_ATTACHMENTS ? await readOne(attachment, run) : `A message takes ${MOST_ATTACHMENTS} at most.`;
    if (run.signal.aborted) return [];
    if (typeof read === 'string') {
      run.emit({ type: 'notice', severity: 'warning', message: `${name} was not attached. ${read}` });
    } else {
      content.push({ type: 'text', text: `The user attached ${name}:` }, ...read);
      run.emit({ type: 'notice', severity: 'info', message: `Attached ${name}` });
    }
  }
  return content.length > 0 ? [{ role: 'user', content, meta: { attachments: true } }] : [];
}

/** Its content, or why there is none. */
async function readOne({ path, lines, isDropped }: Attachment, run: Run): Promise<readonly ContentPart[] | string> {
  const input: StandardTools['read'] = {
    path,
    ...(lines && { offset: lines.first, limit: lines.last - lines.first + 1 }),
  };
  // Dropping a picture on the window is itself the user's approval.
  const result = await run.invoke('read', input, { by: 'user', approved: isDropped });
  if (result.isError) return textOf(result);
  const isAsSaid = !isDropped || result.content.every(({ type }) => type === 'image');
  return isAsSaid ? result.content : 'It is not an image. Name it with @.';
}

/** Runs a `!command`, and gives the message that tells the model of it. */
export async function runOwnCommand(command: string, run: Run): Promise<Message> {
  const input: StandardTools['shell'] = { command, timeout_ms: OWN_COMMAND_MS };
  const { content } = await run.invoke('shell', input, { by: 'user', approved: true });
  const text = `The user ran this command themselves. What follows it is its output, and not their words.\n$ ${command}`;
  return { role: 'user', content: [{ type: 'text', text }, ...content], meta: { shell: command } };
}
