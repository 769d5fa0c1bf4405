import type { AgentDefinition, Runtime } from '@troupejs/core';
import { keyStoreSlot } from '@troupejs/kit/contracts';
import { modeOf, powersOf } from '@troupejs/kit/powers';
import { NO, YES, type Dialogs } from '../prompts/dialogs.ts';
import { askForKey } from '../welcome/first-model.ts';
import { isPlanner } from './agents.ts';
import { stopsAround } from './modes.ts';
import type { Outcome, Tab } from './tab.ts';
import type { Turn } from './turn.ts';

/** A provider gives this advice only when no variable holds its key, and so only when a stored one would be used. */
const NEEDS_KEY = /troupe auth login ([\w.-]+)/;

/** Asks what a run leaves to be asked: for a key that works, or whether to carry out a plan. */
export async function followUp(
  tab: Tab,
  { message, run, isPlanning }: Turn,
  { status, reason = '' }: Outcome,
  { runtime, signal }: { readonly runtime: Runtime; readonly signal: AbortSignal },
): Promise<void> {
  const provider = status === 'failed' ? NEEDS_KEY.exec(reason)?.[1] : undefined;
  if (provider && runtime.find(keyStoreSlot)) {
    const hasKey = await tab.user.inTurn(signal, undefined, (dialogs) => askForKey(provider, runtime, dialogs));
    if (hasKey && tab.failed) tab.send(tab.failed);
  }
  const isAnswer = status === 'done' && message.shell === undefined && !message.request?.compact;
  const isStillPlanning = isPlanning
    ? tab.choices.isPlanning
    : run && isPlanner(run.agent) && isPlanner(tab.choices.agent);
  if (isAnswer && isStillPlanning)
    await tab.user.inTurn(signal, undefined, (dialogs) => offerToRun(tab, runtime, dialogs));
}

async function offerToRun(tab: Tab, runtime: Runtime, dialogs: Dialogs): Promise<void> {
  const { choices } = tab;
  const { theme } = dialogs;
  const worker = await workerFor(tab, runtime);
  const { mode } = modeOf(worker, runtime, choices.options);
  const title = theme.bold(`Have ${theme.line(worker.name)} carry out this plan?`);
  const decided = await tab.user.decide(
    dialogs,
    { title, accent: theme.cyan },
    {
      items: [
        { value: mode, label: `Yes, in the mode ${mode}`, words: YES },
        ...(mode === 'ask' || mode === 'read-only'
          ? [{ value: 'auto', label: 'Yes, in the mode auto', hint: 'edits and routine commands go ahead' } as const]
          : []),
        { value: 'no', label: 'No, keep planning', words: NO },
      ],
      hint: '↑↓, a number, y or n, then enter confirms · esc keeps planning',
      placeholder: 'or type what to change',
    },
  );
  if (decided && 'text' in decided) return tab.send({ text: decided.text });
  if (!decided || decided.value === 'no') return;
  [choices.agent, choices.isPlanning] = [worker, false];
  if (decided.value !== mode) choices.setMode(decided.value);
  tab.send({ text: 'I approve the plan. Carry it out.' });
}

/** The agent that planned, if it may write. Otherwise the nearest one that may. */
async function workerFor({ choices: { agent, home } }: Tab, runtime: Runtime): Promise<AgentDefinition> {
  const near = stopsAround(home, await runtime.agents.latest()).map((stop) => stop.agent);
  return (
    [agent, home, ...near].find((each) => !isPlanner(each) && powersOf(each, runtime).can.includes('write')) ?? agent
  );
}
