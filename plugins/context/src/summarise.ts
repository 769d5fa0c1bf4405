import { ModelError, type Message, type ModelReply, type Run } from '@troupejs/core';
import { standingFactsSlot } from '@troupejs/kit/contracts';
import { textOf, userMessage } from '@troupejs/kit/text';
import { SUMMARY_PROMPT } from './summary-prompt.ts';

/** Characters of one call or result that the summariser sees. */
const LONGEST_PART = 4_000;
const BE_BRIEF =
  'Your notes were cut off for their length. Write them again in under 500 words, starting with what remains.';

/**
 * A message that stands in for `messages`, which fill about `capacity` characters.
 * It holds only text: no reasoning block is left to be bound to the history that it replaces, and no call lacks its result.
 */
export async function summarise(
  run: Run,
  messages: readonly Message[],
  capacity: number,
  focus = '',
): Promise<Message> {
  const system = focus ? `${SUMMARY_PROMPT}\n\nThe user wants this kept above all: ${focus}` : SUMMARY_PROMPT;
  let [notes, isCut] = ['', false];
  for (const piece of piecesOf(
    messages.map((message) => render(message, LONGEST_PART)),
    capacity / 2,
  )) {
    const text = `${notes && `Your notes on what came before, to carry over:\n${notes}\n\n`}Transcript:\n${piece}`;
    const ask = (prompt: string): Promise<ModelReply> =>
      run.ask({ purpose: 'summary', system: prompt, messages: [userMessage(text)], effort: 'low' });
    let reply = await ask(system);
    if (reply.stop === 'length') reply = await ask(`${system}\n\n${BE_BRIEF}`);
    isCut ||= reply.stop === 'length';
    notes = textOf(reply).trim();
    if (!notes || reply.stop === 'refusal')
      throw new ModelError(
        'final',
        `${run.model.name} wrote no summary of the conversation. Start a new one, or use another model.`,
      );
  }

  if (isCut) {
    const message = `The summary was cut off at the output limit of ${run.model.name}, so the agent may have forgotten part of the conversation. Remind it of what matters.`;
    run.emit({ type: 'notice', severity: 'warning', message });
  }
  const facts = await Promise.all(run.services.all(standingFactsSlot).map(async (factsOf) => factsOf(run)));
  const request = run.conversation.messages.findLast((message) => message.role === 'user' && !message.meta);
  const lastTurn = messages.slice(
    Math.max(
      0,
      messages.findLastIndex(({ role }) => role === 'assistant'),
    ),
  );
  const steps = lastTurn.filter(
    (message) => message !== request && !(message.role === 'user' && message.meta?.summary),
  );
  const parts = [
    `The conversation so far was too long, and is replaced by these notes. Carry on from them.\n\n${notes}`,
    isCut && 'These notes were cut off, so they are incomplete. Check what is done before you rely on them.',
    ...facts,
    steps.length > 0 &&
      `The latest steps:\n${steps.map((step) => render(step, capacity / 8 / steps.length)).join('\n\n')}`,
    request && `The user's latest message:\n${clip(textOf(request), capacity / 4)}`,
  ];
  const images = lastTurn.flatMap(({ content }) => content.filter((part) => part.type === 'image'));
  const text = parts.filter(Boolean).join('\n\n');
  return { role: 'user', content: [{ type: 'text', text }, ...images], meta: { summary: true } };
}

function render(message: Message, longest: number): string {
  if (message.role === 'user') return `[${message.meta ? 'note' : 'user'}] ${textOf(message)}`;
  if (message.role === 'tool')
    return `[${message.isError ? 'error from' : 'result of'} ${message.name}] ${clip(textOf(message), longest)}`;
  const calls = message.content.filter((part) => part.type === 'tool-call');
  const lines = calls.map(({ name, input }) => `[call of ${name}] ${clip(JSON.stringify(input), longest)}`);
  return [`[agent] ${textOf(message)}`, ...lines].join('\n');
}

function clip(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const half = Math.floor(longest / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(text.length - half)}`.toWellFormed();
}

/** The transcript may itself be too long for one request. */
function piecesOf(entries: readonly string[], longest: number): string[] {
  const whole = entries.join('\n\n');
  const count = Math.ceil(whole.length / longest);
  const size = Math.ceil(whole.length / count);
  return Array.from({ length: count }, (_, index) => whole.slice(index * size, (index + 1) * size).toWellFormed());
}
