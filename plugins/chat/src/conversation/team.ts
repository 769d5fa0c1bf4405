import type { Run, RunEvent } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import type { Theme } from '../terminal/theme.ts';
import { said, toolLine } from '../views/blocks.ts';
import { finishedChild, nameOf } from '../views/tree.ts';
import type { Child } from './child.ts';
import { Transcript } from './transcript.ts';

/** Follows the subagents of one conversation. What they change or are refused also shows in its main transcript. */
export class Team {
  private readonly children = new Map<string, Child>();

  constructor(
    private readonly main: Transcript,
    private readonly theme: Theme,
  ) {}

  /** Each below its parent. With `root`, only those of that one message. */
  list(root?: Run): Child[] {
    const byParent = new Map<Child | undefined, Child[]>();
    for (const child of this.children.values()) {
      if (!root || child.run?.root === root) byParent.set(child.parent, [...(byParent.get(child.parent) ?? []), child]);
    }
    const below = (parent?: Child): Child[] => (byParent.get(parent) ?? []).flatMap((each) => [each, ...below(each)]);
    return below();
  }

  enrol(facts: Omit<Child, 'transcript'>): Child {
    const child = { ...facts, transcript: new Transcript(this.theme) };
    this.children.set(child.id, child);
    return child;
  }

  read(event: RunEvent, run: Run): void {
    const { theme, main } = this;
    if (event.type === 'notice' && event.severity === 'warning') {
      main.tell('warning', `${run.agent.name}: ${event.message}`);
    }
    const child = this.children.get(run.id) ?? (event.type === 'run-start' ? this.follow(run) : undefined);
    if (!child) return;
    child.transcript.read(event);
    if (event.type === 'usage') child.tokens += event.usage.input + event.usage.output;
    if (event.type === 'tool-end' && (event.denial || event.result.changes?.length)) {
      main.add(toolLine({ ...event, by: nameOf(run.agent, theme) }, theme));
    }
    if (event.type !== 'run-end') return;
    child.end = { at: Date.now(), status: event.receipt.status, costUsd: event.receipt.costUsd };
    (child.parent?.transcript ?? main).addReport(child.task, finishedChild(child, event.receipt, theme));
  }

  private follow(run: Run): Child {
    const { id, agent, model, request } = run;
    const [task, parent] = [textOf({ content: request.prompt }), run.parent && this.children.get(run.parent.id)];
    const child = this.enrol({ id, agent, model: model.id, task, parent, run, startedAt: Date.now(), tokens: 0 });
    child.transcript.add(said(task, this.theme));
    return child;
  }
}
