import { phases, type Message, type Middleware, type Run } from '@troupejs/core';
import { allowanceSlot, effectiveMode, ruleBookSlot, userSlot, type PermissionMode } from '@troupejs/kit/contracts';
import { powersOf } from '@troupejs/kit/powers';
import { formatCost, oneLine, plural, userMessage } from '@troupejs/kit/text';
import { perRun } from '@troupejs/kit/tools';
import { sinceSummary } from '../view.ts';
import { ownTurnsOf } from './closing.ts';
import { gitState, type GitState } from './git-state.ts';

const LOW = 0.2;
const MOST_RULES = 20;
const MODES: Readonly<Record<PermissionMode, string>> = {
  'read-only': 'changes to files, and commands that do more than read, are refused.',
  ask: 'reading goes ahead, by simple commands too, and the rest needs approval or a rule.',
  auto: 'edits in the workspace and routine commands go ahead, and the rest is checked against what the user asked for.',
  'full-access': 'whatever no rule forbids goes ahead, so take care with what cannot be undone.',
};

/** What is on its way to the history counts as told. */
const told = perRun(() => ({
  mode: undefined as string | undefined,
  after: undefined as Message | undefined,
  shortages: new Set<string>(),
}));

const opening = perRun((): { repository?: Promise<GitState | undefined> } => ({}));
const canAct = perRun(({ agent, services }) => powersOf(agent, services).can.length > 0);

/** Tells the model the state of the repository at the start, its permission mode, and what is running out. */
export const news: Middleware = {
  name: 'situation',
  order: phases.place,
  // git works while the tools and the prompt are made ready.
  run(run, next) {
    const history = run.conversation.messages;
    const isFirst = !history.some(({ role }) => role === 'assistant') && !lastNote(history);
    if (isFirst) opening(run).repository = gitState(run).catch(() => undefined);
    return next();
  },
  async system(prompt, run) {
    const note = noteFor(run, await opening(run).repository);
    if (note) run.post(note);
    return prompt;
  },
  async tool(call, run, next) {
    const result = await next(call);
    const note = noteFor(run);
    if (note) run.post(note);
    return result;
  },
};

function noteFor(run: Run, repository?: GitState): Message | undefined {
  const { mode } = effectiveMode(run);
  const lines = [repository?.text ?? [], modeNews(run, mode), shortages(run)].flat();
  if (lines.length === 0) return undefined;
  const text = `<situation from="Troupe, not the user">\n${lines.join('\n')}\n</situation>`;
  return userMessage(text, { situation: { mode, branch: repository?.branch } });
}

function lastNote(messages: readonly Message[]): { readonly mode?: string } | undefined {
  const last = messages.findLast((message) => message.role === 'user' && message.meta?.situation);
  return last?.role === 'user' ? (last.meta?.situation as { readonly mode?: string }) : undefined;
}

function modeNews(run: Run, mode: PermissionMode): string[] {
  // A mode means nothing where no plugin enforces it, or to an agent that can touch nothing.
  if (!run.services.find(ruleBookSlot) || !canAct(run)) return [];
  const inHistory = lastNote(sinceSummary(run.conversation.messages))?.mode;
  // A summary takes the earlier note out of view.
  const before = inHistory && (told(run).mode ?? inHistory);
  const isOnItsWay = !inHistory && told(run).mode === mode && run.conversation.messages.at(-1) === told(run).after;
  if (before === mode || isOnItsWay) return [];
  Object.assign(told(run), { mode, after: run.conversation.messages.at(-1) });
  const { editsOnly, neverAsk } = effectiveMode(run);
  const meaning = editsOnly ? 'edits in the workspace go ahead, and commands need approval.' : MODES[mode];
  const isAlone = (mode === 'ask' || mode === 'auto') && (neverAsk || !run.services.find(userSlot));
  const sentence = `Your permission mode is ${before ? 'now ' : ''}${mode}: ${meaning}`;
  return isAlone ? [`${sentence} Nobody is there to approve a call.`, ...allowances(run)] : [sentence];
}

/** With nobody to ask, a wrong guess at what is allowed costs a turn, and the run ends as denied. */
function allowances({ services, root }: Run): string[] {
  const rules = services.get(ruleBookSlot).list(root.conversation, root.request);
  const allowed = rules.filter(({ decision }) => decision === 'allow').map(({ text }) => oneLine(text));
  if (allowed.length === 0) return [];
  const more = allowed.length > MOST_RULES ? ` and ${allowed.length - MOST_RULES} more` : '';
  return [`The user allows: ${allowed.slice(0, MOST_RULES).join(', ')}${more}.`];
}

/** Each is said once a run, when a fifth of it is left. */
function shortages(run: Run): string[] {
  const { turns, usd, seconds } = run.services.find(allowanceSlot)?.(run) ?? {};
  const kinds = [
    ['turns', turns, (left: number) => plural(left, 'turn')],
    ['own turns', ownTurnsOf(run), (left: number) => plural(left, 'turn')],
    ['money', usd, formatCost],
    ['time', seconds, (left: number) => plural(Math.floor(left), 'second')],
  ] as const;
  return kinds.flatMap(([kind, remainder, amount]) => {
    const { left = 0, of = Infinity } = remainder ?? {};
    if (of === Infinity || left <= 0 || left > of * LOW || told(run).shortages.has(kind)) return [];
    told(run).shortages.add(kind);
    return `Your budget is running low, with ${amount(left)} left. Finish what matters most, and report.`;
  });
}
