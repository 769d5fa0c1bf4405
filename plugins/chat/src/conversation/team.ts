import type { Run, RunEvent } from '@troupejs/core';
import { textOf } from '@troupejs/kit/text';
import type { Theme } from '../terminal/theme.ts';
import { said, toolLine } from '../views/blocks.ts';
import { finishedChild, nameOf } from '../views/tree.ts';
import type { Child } from './child.ts';
import { Transcript } from './transcript.ts';

/** Follows the subagents of one conversation. What they change or are refused also shows in its main transcript. */
export class Team {
  private readonly children = new Map<Run, Child>();

  constructor(
    private readonly main: Transcript,
    private readonly theme: Theme,
  ) {}

  /** Each below its parent. With `root`, only those of that one message. */
  list(root?: Run): Child[] {
    const all = [...this.children.values()].filter(({ run }) => !root || run.root === root);
    const byParent = new Map<Run | undefined, Child[]>();
    for (const child of all) {
      const key = child.run.depth > 1 ? child.run.parent : undefined;
      byParent.set(key, [...(byParent.get(key) ?? []), child]);
    }
    const below = (parent?: Run): Child[] => (byParent.get(parent) ?? []).flatMap((each) => [each, ...below(each.run)]);
    return below();
  }

  read(event: RunEvent, run: Run): void {
    const { theme, main } = this;
    if (event.type === 'notice' && event.severity === 'warning') {
      main.tell('warning', `${run.agent.name}: ${event.message}`);
    }
    const child = this.children.get(run) ?? (event.type === 'run-start' ? this.enrol(run) : undefined);
    if (!child) return;
    child.transcript.read(event);
    if (event.type === 'usage') child.tokens += event.usage.input + event.usage.output;
    if (event.type === 'tool-end' && (event.denial || event.result.changes?.length)) {
      main.add(toolLine({ ...event, by: nameOf(run.agent, theme) }, theme));
    }
    if (event.type !== 'run-end') return;
    child.end = { at: Date.now(), status: event.receipt.status };
    const parent = (run.parent && this.children.get(run.parent)?.transcript) ?? main;
    parent.add(finishedChild(child, event.receipt, theme));
  }

  private enrol(run: Run): Child {
    const { prompt } = run.request;
    const task = textOf({ content: prompt });
    const child = { run, task, transcript: new Transcript(this.theme), startedAt: Date.now(), tokens: 0 };
    child.transcript.add(said(task, this.theme));
    this.children.set(run, child);
    return child;
  }
}
