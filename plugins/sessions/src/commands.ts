import type { Message } from '@troupejs/core';
import { printer, shortId, type CommandContext } from '@troupejs/kit/contracts';
import { describeCall, oneLine, textOf } from '@troupejs/kit/text';
import { chooseSession } from './choose.ts';
import { listSessions } from './find.ts';
import { asMarkdown } from './markdown.ts';
import { readSession } from './read.ts';
import type { SessionRecord } from './records.ts';
import { asScenario } from './scenario.ts';
import { headline, transcriptOf, type Transcript } from './transcript.ts';

export async function list(context: CommandContext): Promise<number> {
  const sessions = await listSessions(context.runtime.environment);
  const print = printer(context);
  if (context.flags.json) return print.json({ sessions });
  const clock = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' });
  const lines = sessions.map(({ id, updated, agent, title }) => {
    return `${shortId(id)}  ${clock.format(updated)}  ${oneLine(agent)}  ${oneLine(title, 60)}`;
  });
  return print.text(lines.join('\n') || 'No conversation has been saved in this folder yet.');
}

export async function show(context: CommandContext): Promise<number> {
  const { transcript } = await load(context);
  const print = printer(context);
  if (context.flags.json) return print.json(transcript);
  return print.text([transcript.id, ...outline(transcript), '', ...transcript.messages.flatMap(linesOf)].join('\n'));
}

export async function exportSession(context: CommandContext): Promise<number> {
  const { transcript, records } = await load(context);
  const print = printer(context);
  if (context.flags.format === 'scenario')
    return print.text(asScenario(transcript, records, context.runtime.environment));
  return context.flags.format === 'json' ? print.json(transcript) : print.text(asMarkdown(transcript));
}

async function load(context: CommandContext): Promise<{ transcript: Transcript; records: readonly SessionRecord[] }> {
  const [wanted = 'last'] = context.args;
  const { id, path, warnings: passedOver } = chooseSession(wanted === 'last' || wanted, context.runtime.environment);
  const { records, warnings } = readSession(path);
  for (const warning of [...passedOver, ...warnings]) printer(context).warning(warning);
  return { transcript: transcriptOf(records, id), records };
}

function outline(transcript: Transcript): string[] {
  const place = transcript.worktree && ` · its work is in ${transcript.worktree.path}`;
  return [headline(transcript) + (place ?? ''), ...transcript.children.flatMap(outline).map((line) => `  ${line}`)];
}

function linesOf(message: Message): string[] {
  const text = textOf(message);
  if (message.role === 'user' && message.meta?.situation) return [];
  if (message.role === 'user') return [message.meta ? `(${oneLine(text)})` : `> ${text.replaceAll('\n', '\n> ')}`];
  if (message.role === 'tool') return [`  ${message.isError ? '✗' : '↳'} ${oneLine(text)}`];
  const calls = message.content.filter((part) => part.type === 'tool-call').map((call) => `● ${describeCall(call)}`);
  return [...(text ? [text] : []), ...calls];
}
