import type { Run } from '@troupejs/core';
import type { ApprovalAnswer, ApprovalRequest, Question, User } from '@troupejs/kit/contracts';
import type { Screen } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { approval, askerOf } from '../views/approval.ts';
import { Dialogs } from './dialogs.ts';
import { Prompts } from './prompts.ts';

const OTHER = 'other';

/** Puts the approvals and questions of one conversation's agents to the user, one after another. */
export class ChatUser implements User {
  readonly prompts: Prompts;
  /** Who is asking now, and since when. */
  asking: { readonly run: Run; readonly since: number } | undefined;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly screen: Screen,
    private readonly theme: Theme,
  ) {
    this.prompts = new Prompts(screen);
  }

  approve(request: ApprovalRequest): Promise<ApprovalAnswer> {
    const choices = [
      { value: 'once', label: 'Allow once' },
      ...(request.always
        ? [{ value: 'always', label: 'Always allow this, until the conversation ends' } as const]
        : []),
      { value: 'explain', label: 'Refuse, and say why' },
    ] as const;
    return this.inTurn(request.run, async (dialogs) => {
      for (;;) {
        const type = await dialogs.choose(approval(request, this.theme), choices, { cancel: 'refuses' });
        if (type !== 'explain') return { type: type ?? 'refuse' };
        const reason = await dialogs.text(`What should ${request.run.agent.name} do instead?`);
        if (reason !== undefined) return { type: 'refuse', reason: reason || undefined };
      }
    });
  }

  answer(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined> {
    const { theme } = this;
    return this.inTurn(run, async (dialogs) => {
      const answers: string[] = [];
      for (const [index, question] of questions.entries()) {
        const place = questions.length > 1 ? theme.dim(` (${index + 1} of ${questions.length})`) : '';
        const title = `${askerOf(run, theme)} asks${place}\n${theme.bold(theme.plain(question.question))}`;
        const answer = await askOne(dialogs, title, question);
        if (answer === undefined) return undefined;
        answers.push(answer);
      }
      return answers;
    });
  }

  private inTurn<T>(run: Run, ask: (dialogs: Dialogs) => Promise<T>): Promise<T> {
    const answer = this.latest.then(() => {
      this.asking = { run, since: Date.now() };
      return ask(new Dialogs(this.screen, this.theme, run.signal, this.prompts));
    });
    this.latest = Promise.allSettled([answer]).then(() => (this.asking = undefined));
    return answer;
  }
}

async function askOne(dialogs: Dialogs, title: string, { options, multiple }: Question): Promise<string | undefined> {
  const content = { title, accent: dialogs.theme.cyan };
  if (!options?.length) return dialogs.text(content);
  const items = [
    ...options.map(({ label, description }, index) => ({ value: String(index), label, hint: description })),
    { value: OTHER, label: 'Something else…' },
  ];
  const picked = await (multiple ? dialogs.chooseMany(content, items, []) : dialogs.choose(content, items));
  if (picked === undefined) return undefined;
  const values = [picked].flat();
  const own = values.includes(OTHER) ? await dialogs.text(content) : '';
  if (own === undefined) return undefined;
  return [...values.map((value) => options[Number(value)]?.label), own].filter(Boolean).join(', ');
}
