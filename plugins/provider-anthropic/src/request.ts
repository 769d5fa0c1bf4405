import type { Call, PromptMessage } from '@troupejs/kit/ai-sdk';
import { writeBody, type Spelling } from '@troupejs/kit/direct';
import { blocksOf, type Block } from './blocks.ts';
import { outputCapOf, thinkingFor, turnsToCache } from './settings.ts';

interface WireMessage {
  readonly role: 'user' | 'assistant';
  readonly content: Block[];
}

const CACHED = { cache_control: { type: 'ephemeral' } };
const SPELLING: Spelling = {
  terms: 'messages',
  tool: ({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }),
  messages: (turns) => messagesOf(turns, blocksOf),
};

/** The body of a request to the Messages API. */
export function writeRequest(call: Call): Uint8Array[] {
  const { prompt, tools, toolChoice } = call.options;
  const { type, display, budget, effort } = thinkingFor(call) ?? {};
  const cached = turnsToCache(call);
  const marked = (turn: PromptMessage): Block[] => {
    const blocks = blocksOf(turn);
    const last = blocks.at(-1);
    return last && cached.has(turn) ? blocks.with(-1, { ...last, ...CACHED }) : blocks;
  };
  const system = prompt[0]?.role === 'system' ? prompt[0] : undefined;
  const fields = {
    model: call.id,
    max_tokens: outputCapOf(call),
    thinking: type && { type, budget_tokens: budget, display },
    output_config: effort && { effort },
    stream: true,
    tool_choice: toolChoice,
    system: system && marked(system),
  };

  // The turns up to the last reply but one carry no mark, now or later.
  const start = system ? 1 : 0;
  const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant');
  const replyBefore = prompt.findLastIndex(({ role }, index) => role === 'assistant' && index < lastReply);
  const end = Math.max(start, replyBefore + 1);
  const after = withoutFinalSpace(messagesOf(prompt.slice(end), marked));
  return writeBody({ fields, tools, settled: prompt.slice(start, end), after }, SPELLING);
}

/** Results, and what the user says after them, are one message. */
function messagesOf(turns: readonly PromptMessage[], write: (turn: PromptMessage) => Block[]): WireMessage[] {
  const messages: WireMessage[] = [];
  for (const turn of turns) {
    const role = turn.role === 'assistant' ? 'assistant' : 'user';
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...write(turn));
    else messages.push({ role, content: write(turn) });
  }
  return messages;
}

/** The service refuses to go on with a reply that ends in white space. */
function withoutFinalSpace(messages: WireMessage[]): WireMessage[] {
  const last = messages.at(-1);
  const block = last?.content.at(-1);
  if (last?.role !== 'assistant' || block?.text === undefined) return messages;
  return messages.with(-1, { ...last, content: last.content.with(-1, { ...block, text: block.text.trim() }) });
}
