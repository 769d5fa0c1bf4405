import type { Run } from '@troupejs/core';
import type { ApprovalAnswer, ApprovalRequest, Question, User } from '@troupejs/kit/contracts';
import type { Composer } from '../input/composer.ts';
import type { Screen } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { approval, approvalChoices, askerOf } from '../views/approval.ts';
import { Decision, type Decided, type DecisionOptions } from './decision.ts';
import { Dialogs } from './dialogs.ts';
import type { PanelContent } from './panel.ts';
import { Prompts } from './prompts.ts';

const OTHER = 'other';

export interface Desk {
  readonly screen: Screen;
  readonly theme: Theme;
  readonly composer: Composer;
  /** Called when a question comes up. */
  alert(): void;
}

/** Puts the approvals and questions of one conversation to the user, one after another. */
export class ChatUser implements User {
  readonly prompts: Prompts;
  /** Since when a question has been open, and whose it is. */
  asking: { readonly run?: Run; readonly since: number } | undefined;
  /** A call was refused with no reason, so the agent has nothing to go on. */
  wantsTurnBack = false;
  private latest: Promise<unknown> = Promise.resolve();
  private outdated = new AbortController();

  constructor(private readonly desk: Desk) {
    this.prompts = new Prompts(desk.screen);
  }

  /** Takes an open approval back, because the mode or the rules have changed. */
  reconsider(): void {
    this.outdated.abort();
    this.outdated = new AbortController();
  }

  approve(request: ApprovalRequest): Promise<ApprovalAnswer> {
    const { call, run } = request;
    const { theme } = this.desk;
    const signal = AbortSignal.any([run.signal, this.outdated.signal]);
    return this.inTurn(signal, run, async (dialogs) => {
      const decided = await this.decide(dialogs, approval(request, theme), {
        items: approvalChoices(request, theme),
        hint: '↑↓, a number, y or n, then enter confirms · esc refuses · ctrl+p mode',
        placeholder: 'or refuse, and type what to do instead',
      });
      if (signal.aborted) return { type: 'reconsider' };
      if (decided && 'text' in decided) return { type: 'refuse', reason: decided.text };
      const choice = decided?.value ?? 'refuse';
      if (choice === 'refuse' && !call.by) this.wantsTurnBack = true;
      return choice === 'conversation' || choice === 'project' ? { type: 'rules', scope: choice } : { type: choice };
    });
  }

  answer(questions: readonly Question[], run: Run): Promise<readonly string[] | undefined> {
    const { theme } = this.desk;
    return this.inTurn(run.signal, run, async (dialogs) => {
      const answers: string[] = [];
      for (const [index, question] of questions.entries()) {
        const place = questions.length > 1 ? theme.dim(` (${index + 1} of ${questions.length})`) : '';
        const title = `${askerOf(run, theme)} asks${place}\n${theme.bold(theme.plain(question.question))}`;
        const answer = await this.askOne(dialogs, { title, accent: theme.cyan }, question);
        if (answer === undefined) return undefined;
        answers.push(answer);
      }
      return answers;
    });
  }

  /** For any question that comes up by itself, and so may find the user typing. */
  inTurn<T>(signal: AbortSignal, run: Run | undefined, ask: (dialogs: Dialogs) => Promise<T>): Promise<T> {
    const { screen, theme } = this.desk;
    const answer = this.latest.then(() => {
      this.asking = { run, since: Date.now() };
      if (!signal.aborted) this.desk.alert();
      return ask(new Dialogs(screen, theme, signal, this.prompts));
    });
    this.latest = Promise.allSettled([answer]).then(() => (this.asking = undefined));
    return answer;
  }

  decide<Value extends string>(
    dialogs: Dialogs,
    content: PanelContent,
    options: DecisionOptions<Value>,
  ): Promise<Decided<Value> | undefined> {
    return dialogs.ask(content, (done) => new Decision(options, this.desk.composer, this.desk.theme, done));
  }

  private async askOne(dialogs: Dialogs, content: PanelContent, question: Question): Promise<string | undefined> {
    const { options = [], multiple } = question;
    if (options.length === 0) return dialogs.text(content);
    const items = options.map(({ label, description }, index) => ({ value: String(index), label, hint: description }));
    if (!multiple) {
      const hint = '↑↓ or a number, then enter confirms · esc declines';
      const decided = await this.decide(dialogs, content, { items, hint, placeholder: 'or type your own answer' });
      return decided && ('text' in decided ? decided.text : options[Number(decided.value)]?.label);
    }
    const values = await dialogs.chooseMany(content, [...items, { value: OTHER, label: 'Something else…' }], []);
    const own = values?.includes(OTHER) ? await dialogs.text(content) : '';
    if (values === undefined || own === undefined) return undefined;
    return [...values.map((value) => options[Number(value)]?.label), own].filter(Boolean).join(', ');
  }
}
