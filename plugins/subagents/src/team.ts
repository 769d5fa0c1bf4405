import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  messageOf,
  type AgentDefinition,
  type Conversation,
  type Message,
  type Run,
  type ToolResult,
} from '@troupejs/core';
import { backgroundSignal, type StandardTools } from '@troupejs/kit/contracts';
import { userMessage } from '@troupejs/kit/text';
import { perConversation } from '@troupejs/kit/tools';
import { admitChild } from './headcount.ts';
import { Member } from './member.ts';
import { reportOf } from './report.ts';
import { announce, earlierMembers } from './roll.ts';

type Input = StandardTools['delegate'];

const MOST_DESCRIBED = 20;

/** The children of one conversation, and the reports that it has yet to hear. */
class Team {
  private readonly members = new Map<string, Member>();
  private readonly inBackground = new Map<Promise<void>, AbortController>();
  private readonly inbox: { readonly member: Member; readonly text: string }[] = [];
  private readonly inPost = new WeakMap<Message, readonly Member[]>();

  constructor(conversation: Conversation) {
    for (const { member, owed } of earlierMembers(conversation)) {
      this.members.set(member.facts.name, member);
      if (owed !== undefined) this.inbox.push({ member, text: owed });
    }
  }

  /** For a summary, after which the agent would not know of them. */
  describe(): string | undefined {
    const lines = [...this.members.values()]
      .filter(({ isWorking }, index, all) => isWorking || index >= all.length - MOST_DESCRIBED)
      .map(
        ({ facts, isWorking }) =>
          `- "${facts.name}" (${facts.agent}) ${isWorking ? 'is still working, and will report by itself' : 'can be continued'}.`,
      );
    return lines.length > 0 ? ['Your subagents:', ...lines].join('\n') : undefined;
  }

  find(name: string | undefined): Member | undefined {
    return name === undefined ? undefined : this.members.get(name);
  }

  async assign(run: Run, agent: AgentDefinition, input: Input): Promise<string | ToolResult> {
    const known = this.find(input.name);
    if (known?.isWorking) throw new Error(`The subagent "${input.name}" is still working. Wait for its report.`);
    const leave = admitChild(run);
    const member = known ?? this.enrol(run, agent, input);
    const stopper = new AbortController();
    announce(run, member, 'started');
    const report = member
      .work(run, agent, input.prompt, stopper.signal)
      .then(
        (receipt) => ({ text: reportOf(member, agent, receipt, run.services), isError: receipt.status !== 'done' }),
        (error: unknown) => {
          if (!known) this.members.delete(member.facts.name);
          return { text: `${agent.id} could not start: ${messageOf(error)}`, isError: true };
        },
      )
      .finally(leave);

    if (input.background || agent.delegation?.background || (await isMovedAside(run, report))) {
      const filed: Promise<void> = report.then(({ text }) => {
        announce(run, member, 'finished', text);
        this.inbox.push({ member, text });
        this.inBackground.delete(filed);
        this.postReports(run);
      });
      this.inBackground.set(filed, stopper);
      return `The subagent "${member.facts.name}" is working in the background. Its report will come by itself: go on with other work, or end your turn to wait for it.`;
    }
    const { text, isError } = await report;
    announce(run, member, 'reported');
    return { content: [{ type: 'text', text }], isError };
  }

  /** Hands over, as one message, the reports that have come in from the background. A run that is over leaves them. */
  postReports(run: Run): void {
    if (this.inbox.length === 0 || run.signal.aborted) return;
    const reports = this.inbox.map(({ text }) => text).join('\n\n');
    const message = userMessage(`This comes from your subagents, not from the user.\n\n${reports}`, {
      subagents: true,
    });
    if (run.post(message))
      this.inPost.set(
        message,
        this.inbox.splice(0).map(({ member }) => member),
      );
  }

  /** A report counts as made only once it is in the history. */
  noteHeard(run: Run, message: Message): void {
    for (const member of this.inPost.get(message) ?? []) announce(run, member, 'reported');
  }

  async awaitReport(posted: AbortSignal): Promise<void> {
    if (this.inBackground.size > 0) await Promise.race([...this.inBackground.keys(), once(posted, 'abort')]);
  }

  /** Their reports stay in the inbox for the conversation's next message. */
  async stopAll(): Promise<void> {
    for (const stopper of this.inBackground.values()) stopper.abort();
    await Promise.all(this.inBackground.keys());
  }

  private enrol(run: Run, agent: AgentDefinition, input: Input): Member {
    const { model, effort, instructions } = input;
    const slug = agent.id.slice(agent.source.format.length + 1);
    let name = input.name || undefined;
    for (let count = 1; name === undefined || this.members.has(name); count++) name = `${slug}-${count}`;
    const isCopy = !input.agent?.trim() && run.agent.delegation?.defaultChild === undefined;
    const member = new Member(
      { name, session: randomUUID(), agent: agent.id, scope: agent.source.scope, isCopy, model, effort, instructions },
      [],
    );
    this.members.set(name, member);
    return member;
  }
}

const teamsIn = perConversation(() => new Map<string, Team>());

/** Kept with the top-level conversation, because a child's own closes after each task. */
export function teamOf({ root, conversation }: Run): Team {
  const teams = teamsIn(root.conversation);
  const team = teams.get(conversation.id) ?? new Team(conversation);
  teams.set(conversation.id, team);
  return team;
}

/** Waits for the report, unless the user first moves the work to the background. */
async function isMovedAside(run: Run, report: Promise<unknown>): Promise<boolean> {
  // A signal of its own, since many children may wait at once.
  const wish = AbortSignal.any([backgroundSignal(run)]);
  return Promise.race([report.then(() => false), once(wish, 'abort').then(() => true)]);
}
