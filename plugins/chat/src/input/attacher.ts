import { randomUUID } from 'node:crypto';
import { messageOf, slots, type ContentPart, type Effect, type Message, type Middleware } from '@troupejs/core';
import type { Run } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';
import { probe, shownPath } from '@troupejs/kit/tools';
import type { Attachment } from './mentions.ts';

declare module '@troupejs/core' {
  interface RunRequest {
    /** Files that the user named in the chat. They follow the prompt, as far as the read rules allow. */
    readonly attachments?: readonly Attachment[];
  }
}

const MOST_ATTACHMENTS = 20;
const served = new WeakSet<Run>();

/** Reads attachments with the `read` tool and under the gates, which can only be asked once there is a run. */
export const attacher: Middleware = {
  name: 'attachments',
  async model(request, run, next) {
    const { attachments = [] } = run.request;
    if (request.purpose !== undefined || attachments.length === 0 || served.has(run)) return next(request);
    served.add(run);
    const content: ContentPart[] = [];
    for (const [index, attachment] of attachments.entries()) {
      const name = shownPath(run, attachment.path);
      try {
        if (index >= MOST_ATTACHMENTS) throw new Error(`A message takes ${MOST_ATTACHMENTS} attachments at most.`);
        const parts = await read(attachment, run);
        content.push({ type: 'text', text: `The user attached ${name}:` }, ...parts);
        run.emit({ type: 'notice', severity: 'info', message: `Attached ${name}` });
      } catch (error) {
        run.signal.throwIfAborted();
        run.emit({ type: 'notice', severity: 'warning', message: `${name} was not attached. ${messageOf(error)}` });
      }
    }
    if (content.length === 0) return next(request);
    const message: Message = { role: 'user', content, meta: { attachments: true } };
    run.append(message);
    return next({ ...request, messages: [...request.messages, message] });
  },
};

async function read({ path, isDropped }: Attachment, run: Run): Promise<ContentPart[]> {
  const tool = run.services.all(slots.tool).findLast(({ name }) => name === 'read');
  if (!tool?.touches) throw new Error('No installed plugin reads files.');
  const input = { path };
  const effects = await tool.touches(input, run);
  const call = { id: randomUUID(), name: tool.name, tool, input, effects };
  const decision = await probe(run, tool, input, effects);
  if (decision === 'deny') throw new Error('A rule forbids reading it.');
  // Dropping a picture on the window is itself the user's approval.
  if (decision === 'ask' && !isDropped) {
    const question = { decision, reason: 'Your message names this file, and reading it needs approval.' };
    const answer = await run.services.find(slots.approver)?.approve(call, question, run);
    if (answer?.decision !== 'allow') throw new Error('Reading it was not approved.');
  }

  const permits = async (effect: Effect): Promise<boolean> =>
    ['allow', decision].includes(await probe(run, tool, input, [effect]));
  const output = await tool.run(input, { run, callId: call.id, effects, permits });
  const parts = typeof output === 'string' ? [{ type: 'text', text: output } as const] : output.content;
  if (isDropped && parts.some(({ type }) => type !== 'image')) throw new Error('It is not an image. Name it with @.');
  return parts.map((part) => (part.type === 'text' ? { ...part, text: maskSecrets(run.services, part.text) } : part));
}
