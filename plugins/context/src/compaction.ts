import { ModelError, phases, TroupeError } from '@troupejs/core';
import type { Message, Middleware, ModelReply, ModelRequest, Run } from '@troupejs/core';
import { vocabularyOf } from '@troupejs/kit/powers';
import { textOf, userMessage } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';
import { inView, without } from './view.ts';

const COMPACT_AT = 0.8;
/** Below this share of the window the history is not what fills it, and a summary would free nothing. */
const WORTH_COMPACTING = 0.2;
/** Clearing output must get it below this, or it would soon break the cache again. */
const CLEARED_TO = 0.6;
/** The latest results are kept up to this share of the window. */
const RECENT = 0.15;
const WORTH_CLEARING_CHARACTERS = 500;
/** Asking these again would not give the same, or would cost the user. */
const KEPT_TOOLS = new Set(['skill', 'delegate', 'ask_user', 'todo_write', 'todo_read']);
/** On the low side, since code takes more tokens than prose. */
const CHARACTERS_A_TOKEN = 3.5;
const IMAGE_CHARACTERS = 6_000;
const ASSUMED_WINDOW = 32_000;

/** The provider's own count of the last request and its reply, and how many messages that covered. */
const lastCount = perConversation(() => ({ tokens: 0, messages: 0 }));

function charactersOf(messages: readonly Message[]): number {
  const parts = messages.flatMap(({ content }) => [...content]);
  return parts.reduce((sum, part) => {
    if (part.type === 'image') return sum + IMAGE_CHARACTERS;
    return sum + (part.type === 'tool-call' ? JSON.stringify(part.input).length : part.text.length);
  }, 0);
}

function fixedCharactersOf({ system, tools }: ModelRequest): number {
  return system.length + JSON.stringify(tools).length;
}

function windowOf({ model }: Pick<Run, 'model'>): number | undefined {
  return model.provider.describe?.(model.id).contextWindow;
}

function tokensOf(request: ModelRequest, run: Run): number {
  const counted = lastCount(run.conversation);
  const uncounted = counted.tokens
    ? charactersOf(request.messages.slice(counted.messages))
    : charactersOf(request.messages) + fixedCharactersOf(request);
  return counted.tokens + uncounted / CHARACTERS_A_TOKEN;
}

function isNearlyFull(request: ModelRequest, run: Run): boolean {
  const window = windowOf(request) ?? Infinity;
  const tokens = tokensOf(request, run);
  // The provider's count is trusted over the history's length, which says little of images or of other scripts.
  return (
    tokens >= window * COMPACT_AT &&
    tokens - fixedCharactersOf(request) / CHARACTERS_A_TOKEN > window * WORTH_COMPACTING
  );
}

/** The messages without their old tool output, if that alone makes enough room. */
function clearOutput(request: ModelRequest, run: Run): readonly Message[] | undefined {
  const { messages } = request;
  const window = windowOf(request) ?? Infinity;
  const aliases = vocabularyOf(run.agent, run.services)?.aliases ?? [];
  const unread = new Set(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant')));
  const results = messages.filter((message) => message.role === 'tool');
  let recent = window * RECENT * CHARACTERS_A_TOKEN;
  const old = results.slice(0, results.findLastIndex((result) => (recent -= charactersOf([result])) < 0) + 1);
  const cleared = old.flatMap((result, place) => {
    const tools = aliases.find(({ name }) => name === result.name)?.tools ?? [result.name];
    const isKept = unread.has(result) || tools.some((tool) => KEPT_TOOLS.has(tool));
    return isKept || charactersOf([result]) < WORTH_CLEARING_CHARACTERS ? [] : place;
  });
  const view = without(cleared, messages);
  const freed = (charactersOf(messages) - charactersOf(view)) / CHARACTERS_A_TOKEN;
  if (tokensOf(request, run) - freed > window * CLEARED_TO) return undefined;
  run.emit({ type: 'notice', severity: 'info', message: 'Cleared old tool output to make room.' });
  run.append(userMessage('Old tool output was cleared to make room.', { cleared }));
  lastCount(run.conversation).tokens = 0;
  return view;
}

async function compact(run: Run, messages: readonly Message[], capacity: number, focus?: string): Promise<Message> {
  run.emit({ type: 'notice', severity: 'info', message: 'Summarising the conversation to make room.' });
  const summary = await (await import('./summarise.ts')).summarise(run, messages, capacity, focus);
  run.append(summary);
  lastCount(run.conversation).tokens = 0;
  return summary;
}

const hasTurns = (messages: readonly Message[]): boolean => messages.some(({ role }) => role === 'assistant');

/** Clears old output, or else summarises, before the model's window fills, and once more if the provider says that it has. */
export const compaction: Middleware = {
  name: 'compaction',
  order: phases.fit,
  async model(whole, run, next) {
    if (whole.purpose !== undefined) return next(whole);
    const send = async (messages: readonly Message[]): Promise<ModelReply> => {
      const reply = await next({ ...whole, messages });
      Object.assign(lastCount(run.conversation), {
        tokens: reply.usage.input && reply.usage.input + reply.usage.output,
        messages: messages.length + 1,
      });
      return reply;
    };
    const capacity = (windowOf(whole) ?? Infinity) * CHARACTERS_A_TOKEN;
    let messages = inView(whole.messages);
    if (hasTurns(messages) && isNearlyFull({ ...whole, messages }, run)) {
      messages = clearOutput({ ...whole, messages }, run) ?? [await compact(run, messages, capacity)];
    }
    try {
      return await send(messages);
    } catch (error) {
      if (!ModelError.is(error) || error.kind !== 'overflow' || !hasTurns(messages)) throw error;
      // The window is smaller than was thought, and all that is known is that this much does not fit.
      return send([await compact(run, messages, Math.min(capacity, charactersOf(messages)))]);
    }
  },
};

/** Serves a request with `compact`, in place of the loop. */
export const compactOnRequest: Middleware = {
  name: 'compact-on-request',
  order: phases.choose,
  async run(run, next) {
    const { compact: isWanted, prompt } = run.request;
    if (!isWanted) return next();
    const messages = inView(run.conversation.messages);
    if (!hasTurns(messages)) throw new TroupeError('nothing-to-compact', 'There is nothing to summarise yet.');
    const focus = textOf({ content: prompt });
    await compact(run, messages, (windowOf(run) ?? ASSUMED_WINDOW) * CHARACTERS_A_TOKEN, focus);
    return run.receipt({ status: 'done' });
  },
};
