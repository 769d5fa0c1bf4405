import { jobsIn, type Job } from '@troupejs/kit/contracts';
import { userMessage } from '@troupejs/kit/text';
import type { Chat } from '../chat.ts';
import { lineageOf, type Child } from '../conversation/child.ts';
import { checkMessage } from '../conversation/courier.ts';
import type { Item } from '../prompts/items.ts';
import { Panel } from '../prompts/panel.ts';
import { chop, dotted, duration, wrap } from '../terminal/layout.ts';
import type { Theme } from '../terminal/theme.ts';
import { said } from '../views/blocks.ts';
import { factsOf, nameOf } from '../views/tree.ts';

/** An open question is at its end, with all of its command or diff. */
export async function showTranscript({ tab: { transcript, user }, dialogs, theme }: Chat): Promise<void> {
  const { current } = user.prompts;
  const { title = '', body } = current instanceof Panel ? current.content : {};
  let asked: { readonly width: number; readonly lines: string[] } | undefined;
  await dialogs.page({
    blocks: transcript.blocks,
    title: () => theme.bold('The whole conversation'),
    unfinished(width, rows) {
      if (!body) return transcript.unfinished(width, rows);
      if (asked?.width !== width) asked = { width, lines: ['', ...wrap('', title, width), ...body(width, true)] };
      return asked.lines;
    },
  });
}

export async function showSubagents(chat: Chat): Promise<void> {
  const { tab, dialogs, theme } = chat;
  const children = tab.team.list();
  if (children.length === 0) return tab.transcript.tell('info', 'No subagent has run in this conversation.');
  const initial = (children.find(({ end }) => !end) ?? children.at(-1))?.id;
  const picked = await dialogs.choose(
    'Subagents',
    children.map((child) => itemOf(child, theme)),
    { initial },
  );
  const child = children.find(({ id }) => id === picked);
  if (child) await showChild(chat, child);
}

export async function showJobs(chat: Chat): Promise<void> {
  const { tab, dialogs, theme } = chat;
  const jobs = jobsIn(tab.conversation).toReversed();
  const children = tab.team.list().filter(({ end }) => !end);
  const items = [
    ...children.map((child) => itemOf(child, theme)),
    ...jobs.map((job, index) => ({ value: `job ${index}`, label: theme.line(job.command, 60), hint: stateOfJob(job) })),
  ];
  if (items.length === 0) return tab.transcript.tell('info', 'Nothing is in the background. Ctrl+B moves work there.');
  const picked = await dialogs.choose('Jobs', items);
  const child = children.find(({ id }) => id === picked);
  const job = jobs.find((_, index) => picked === `job ${index}`);
  if (child) await showChild(chat, child);
  if (!job) return;
  await dialogs.page({
    blocks: [],
    title: () => `${theme.bold(theme.line(job.command, 50))}  ${theme.dim(theme.line(stateOfJob(job)))}`,
    unfinished: (width) =>
      theme
        .plain(job.tail())
        .trimEnd()
        .split('\n')
        .flatMap((line) => chop(line, width)),
    actions: () =>
      job.isRunning() ? [{ key: 'x', hint: 'stops it', run: () => void chat.attempt(() => job.stop()) }] : [],
  });
}

function stateOfJob(job: Job): string {
  return dotted([job.isRunning() ? `running for ${duration(Date.now() - job.startedAt)}` : 'ended', job.agent]);
}

function itemOf(child: Child, theme: Theme): Item {
  return {
    value: child.id,
    label: `${'› '.repeat(lineageOf(child).length - 1)}${child.agent.name}`,
    hint: dotted([child.end?.status ?? 'running', theme.line(child.task, 100)]),
    paint: theme.agent(child.agent),
  };
}

async function showChild(chat: Chat, child: Child): Promise<void> {
  const { dialogs, theme } = chat;
  const { run, transcript } = child;
  const names = lineageOf(child).map(({ agent }) => nameOf(agent, theme));
  const actions = [
    { key: 'm', hint: 'messages it' },
    { key: 'x', hint: 'stops it', run: () => run?.stop('interrupted', 'The user stopped this subagent.') },
  ];
  const action = await dialogs.page({
    blocks: transcript.blocks,
    title: () =>
      `${names.join(theme.dim(' › '))}  ${theme.dim(dotted([child.end?.status ?? 'running', factsOf(child, theme)]))}`,
    unfinished: (width, rows) => transcript.unfinished(width, rows),
    actions: () => (child.end ? [] : actions),
  });
  const text =
    action === 'm' ? await dialogs.text(`Your message to ${child.agent.name}, for its next turn`) : undefined;
  if (!text || !run) return;
  const { refusal } = await checkMessage(text, run.root);
  if (refusal !== undefined) return chat.tab.transcript.tell('warning', refusal);
  const isTaken = run.post(userMessage(text));
  if (isTaken) transcript.add(said(text, theme));
  else chat.composer.giveBack([text]);
  const outcome = isTaken
    ? `Sent to ${child.agent.name}: ${text}`
    : `${child.agent.name} had finished. Your message is in the editor.`;
  chat.tab.transcript.tell('info', outcome);
}
