import type { Message, ModelRequest, OfferedTool, ToolSpec } from '@troupejs/core';
import { promptBuilderSlot } from '@troupejs/kit/contracts';
import { asItRuns, powersOf } from '@troupejs/kit/powers';
import { formatTokens, plural } from '@troupejs/kit/text';
import type { Chat } from '../chat.ts';
import { fit, pad } from '../terminal/layout.ts';

const CHARACTERS_A_TOKEN = 4;
const IMAGE_CHARACTERS = 6000;
const BAR = 20;

type Share = readonly [label: string, characters: number];

/** The parts are estimated from their length, and scaled to the provider's own count when there is one. */
export async function showContext(chat: Chat): Promise<void> {
  const { tab, theme } = chat;
  const { model } = tab.choices;
  const shares = (await sharesOf(chat)).filter(([, characters]) => characters > 0);
  const characters = shares.reduce((sum, [, size]) => sum + size, 0);
  const counted = tab.meter.contextTokens;
  const total = counted || Math.round(characters / CHARACTERS_A_TOKEN);
  const window = model.provider.describe?.(model.id).contextWindow;
  const room = window ? ` of ${formatTokens(window)} (${Math.round((100 * total) / window)}%)` : '';
  const title = `Context of ${theme.line(model.name)}: ${counted ? '' : 'about '}${formatTokens(total)}${room}`;

  tab.transcript.add((width) => [
    '',
    fit(`  ${theme.bold(title)}`, width),
    ...shares.map(([label, size]) => {
      const tokens = formatTokens(Math.round((total * size) / characters)).padStart(7);
      const bar = '█'.repeat(Math.ceil((BAR * size) / characters));
      return fit(`  ${pad(label, Math.min(40, width - BAR - 12))}${tokens}  ${theme.cyan(bar)}`, width);
    }),
    theme.dim(fit('  The parts are estimates, in tokens. /compact frees room.', width)),
  ]);
}

async function sharesOf({ runtime, tab, theme }: Chat): Promise<Share[]> {
  const agent = asItRuns(tab.choices.agent);
  const sections = (await runtime.find(promptBuilderSlot)?.sections(agent, runtime.environment.cwd)) ?? [];
  const last = tab.courier.lastRequest?.agent === agent.id ? tab.courier.lastRequest : undefined;
  const files = sections.filter(({ source }) => source.startsWith('/'));
  const lengthOf = (parts: readonly { text: string }[]): number =>
    parts.reduce((sum, { text }) => sum + text.length, 0);
  const specOf = ({ name, alias, tools: [tool] }: OfferedTool): ToolSpec => ({
    name,
    description: alias?.description ?? tool.description,
    parameters: alias?.parameters(tool) ?? tool.parameters,
  });
  const tools = last?.tools ?? powersOf(agent, runtime).offered.map(specOf);
  const messages = inView(tab.conversation.messages, last);
  const sizeOf = (test: (message: Message) => unknown): number => charactersOf(messages.filter(test));
  return [
    ['System prompt', (last?.system.length ?? lengthOf(sections)) - lengthOf(files)],
    ...files.map(({ source, text }): Share => [theme.path(source), text.length]),
    [`Definitions of ${plural(tools.length, 'tool')}`, JSON.stringify(tools).length],
    ['Your messages', sizeOf((message) => message.role === 'user' && !message.meta)],
    ['Attachments, notes and summaries', sizeOf((message) => message.role === 'user' && message.meta)],
    ['Answers and calls', sizeOf(({ role }) => role === 'assistant')],
    ['Tool output', sizeOf(({ role }) => role === 'tool')],
  ];
}

/** What the last request held and the answer to it or, after a resume or a summary, all from the summary on. */
function inView(history: readonly Message[], last: ModelRequest | undefined): readonly Message[] {
  const summary = history.findLastIndex((message) => message.role === 'user' && message.meta?.summary);
  const end = history.lastIndexOf(last?.messages.at(-1) as Message);
  return last && end >= Math.max(0, summary)
    ? [...last.messages, ...history.slice(end + 1)]
    : history.slice(Math.max(0, summary));
}

function charactersOf(messages: readonly Message[]): number {
  return messages
    .flatMap(({ content }) => [...content])
    .map((part) =>
      part.type === 'image' ? IMAGE_CHARACTERS : 'text' in part ? part.text.length : JSON.stringify(part.input).length,
    )
    .reduce((sum, size) => sum + size, 0);
}
