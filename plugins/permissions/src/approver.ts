import type { Approver, CheckedCall, Doubt, FileChange, Message, Ruling, Run } from '@troupejs/core';
import { userSlot, type ApprovalAnswer, type User } from '@troupejs/kit/contracts';
import { displayPath } from '@troupejs/kit/files';
import { perConversation, perRun } from '@troupejs/kit/tools';
import { isAnswered, rememberAnswer, ruleBook } from './rule-book.ts';
import { hasStandingChanged } from './standing.ts';
import { hostOf } from './subjects.ts';

const ALLOW: Ruling = { decision: 'allow' };

const desk = perConversation(() => ({ queue: Promise.resolve() as Promise<unknown> }));
/** The model's latest reply of which the user refused a call, saying why. */
const corrected = perRun(() => ({ reply: undefined as Message | undefined }));

/** Puts the questions of a whole tree to the user one at a time. */
export const approver: Approver = {
  async approve(call, doubt, run) {
    const user = run.services.find(userSlot);
    if (!user) return undefined;
    const shared = desk(run.root.conversation);
    const turn = shared.queue.then(async () => {
      for (;;) {
        run.signal.throwIfAborted();
        const verdict = await reconsider(call, doubt, run);
        if (verdict.decision !== 'ask') return verdict;
        const ruling = await ask(user, call, verdict, run);
        if (!ruling) continue;
        const latest = await reconsider(call, doubt, run);
        return ruling.decision === 'allow' && latest.decision === 'deny' ? latest : ruling;
      }
    });
    shared.queue = turn.catch(() => undefined);
    return turn;
  },
};

/** While a call waits, the user may change the mode or the rules. What a hook wanted asked is asked all the same. */
async function reconsider(call: CheckedCall, doubt: Doubt, run: Run): Promise<Doubt | Ruling> {
  if (!hasStandingChanged(call, run)) return doubt;
  const verdict = await run.judge(call);
  return verdict.decision !== 'deny' && call.vetted?.decision === 'ask' ? doubt : verdict;
}

/** `undefined` when the call is to be judged again. */
async function ask(user: User, call: CheckedCall, { reason, everyTime }: Doubt, run: Run): Promise<Ruling | undefined> {
  const { conversation } = run.root;
  const reply = call.by ? undefined : run.conversation.messages.findLast(({ role }) => role === 'assistant');
  if (reply && corrected(run).reply === reply) {
    return { decision: 'deny', reason: 'The user refused an earlier call of this turn, and said why.' };
  }
  const grants = everyTime ? undefined : narrowestGrants(call, run);
  if (grants?.every((grant) => isAnswered(conversation, grant))) return ALLOW;

  const changes = await previewOf(call, run);
  const mayOffer = !everyTime && call.vetted?.decision !== 'ask';
  const offer = mayOffer ? await (await import('./offer.ts')).offerFor(call, run) : undefined;
  const always = grants?.join(', ');
  const answer: ApprovalAnswer = await user.approve({ call, run, chain: chainOf(run), reason, changes, always, offer });
  switch (answer.type) {
    case 'reconsider':
      return undefined;
    case 'refuse':
      if (answer.reason) corrected(run).reply = reply;
      return { decision: 'deny', reason: `The user refused${answer.reason ? `: ${answer.reason}` : ' this call.'}` };
    case 'always':
      for (const grant of grants ?? []) rememberAnswer(conversation, grant);
      break;
    case 'rules':
      for (const text of offer?.rules ?? []) {
        await ruleBook.add(conversation, { decision: 'allow', text, source: answer.scope });
      }
      break;
    default:
  }
  run.emit({ type: 'custom', name: 'approved', data: { callId: call.id, tool: call.tool.name } });
  return ALLOW;
}

/** A change that cannot be previewed would fail, so it does so unasked, unless its error could tell of a closed file. */
async function previewOf(call: CheckedCall, run: Run): Promise<readonly FileChange[]> {
  try {
    return (await call.tool.preview?.(call.input, run)) ?? [];
  } catch (error) {
    const effects = call.effects.flatMap((each) => ('path' in each ? { ...each, type: 'read' as const } : []));
    const { decision } = await run.judge({ tool: { ...call.tool, name: 'read' }, input: call.input, effects });
    if (decision === 'allow') throw error;
    return [];
  }
}

function chainOf(run: Run): string[] {
  return [...(run.parent ? chainOf(run.parent) : []), run.agent.name];
}

function narrowestGrants({ tool, effects }: CheckedCall, run: Run): string[] {
  const show = (path: string): string => displayPath(path, run.services.environment);
  const grants = effects.map((effect) => {
    switch (effect.type) {
      case 'read':
        return `reading ${show(effect.realPath ?? effect.path)}`;
      case 'write':
        return `${effect.change === 'delete' ? 'deleting' : 'writing'} ${show(effect.realPath ?? effect.path)}`;
      case 'execute':
        return `running ${JSON.stringify(effect.command)} in ${show(effect.cwd ?? run.cwd)}`;
      case 'network':
        return `${tool.name} ${hostOf(effect.target)}`.trim();
      case 'mcp':
        return `calling ${effect.server}/${effect.tool}`;
      case 'delegate':
        return `delegating to ${effect.agent}`;
      default:
        return `using ${tool.name}`;
    }
  });
  return grants.length > 0 ? [...new Set(grants)] : [`using ${tool.name}`];
}
