import { TroupeError, type RunOptions, type Runtime } from '@troupejs/core';
import { DEFAULT_LIMITS, PERMISSION_MODES, type Limits, type PermissionSettings } from '@troupejs/kit/contracts';
import { closest } from '@troupejs/kit/text';
import type { SessionFile } from './read.ts';
import { INLINE, MODE_CHANGE } from './records.ts';

/** The agent, model and limits of the last message, under what the user gives now. A file can restrict, but never grant. */
export async function restoreOptions(
  { records }: SessionFile,
  { resume: _resume, fork: _fork, sessionId: _sessionId, ...given }: RunOptions,
  runtime: Runtime,
): Promise<{ options: RunOptions; warnings: string[] }> {
  const top = records.filter((record) => record.conversation === undefined);
  // One damaged letter in an id does not make it another run's.
  const isLatest = (run: string): boolean => closest(top.at(-1)?.run ?? '', [run]) !== undefined;
  const last = top.filter((record) => record.type === 'run').findLast(({ run }) => isLatest(run));
  if (!last) {
    if (given.agent !== undefined) return { options: given, warnings: ['Its model and limits are not on record.'] };
    const message =
      'The record of which agent that session ran, and under which limits, is lost. Name them again, with --agent and your other flags.';
    throw new TroupeError('bad-session', message);
  }

  if (last.configRef !== undefined && !runtime.environment.revision) {
    const message = `That session took its agents and settings from ${last.configRef}, and would now get those of the checkout. Give --config-ref again.`;
    throw new TroupeError('replaced-agent', message);
  }
  if (given.agent === undefined) await refuseNamesake(last, runtime);
  const { permissions, limits, ...choices } = last.options ?? {};
  const change = top
    .slice(top.indexOf(last))
    .filter((record) => record.type === 'custom')
    .findLast(({ name }) => name === MODE_CHANGE);
  const mode = PERMISSION_MODES.find((each) => each === change?.data) ?? permissions?.mode;
  const { kept, dropped } = restrictionsOf({ ...permissions, mode }, given.permissions ?? {}, runtime);
  const options: RunOptions = {
    agent: last.agent,
    ...choices,
    ...given,
    permissions: kept,
    limits: { ...stricterLimits(limits ?? {}, runtime), ...given.limits },
  };
  const warnings =
    dropped.length > 0 ? [`A session grants nothing, so give ${dropped.join(' and ')} again if you want it.`] : [];
  const keepsChoice = options.model !== undefined || options.agent !== last.agent;
  if (keepsChoice || (await modelNow(last.agent, runtime)) === last.model) return { options, warnings };
  return { options: { ...options, model: last.model }, warnings };
}

/** When a definition goes, its id passes to the one that it shadowed, which may well have more tools. */
async function refuseNamesake({ agent, scope }: { agent: string; scope?: string }, runtime: Runtime): Promise<void> {
  if (scope === INLINE) {
    const message = `That session ran ${agent} as a program defined it, and not from a file. Give the definition again, or choose an agent with --agent.`;
    throw new TroupeError('replaced-agent', message);
  }
  const { source } = (await runtime.agents.load()).find(agent);
  if (scope === undefined || scope === source.scope) return;
  const message = `That session ran the ${scope} agent ${agent}, but the name now means ${source.path ?? 'a built-in one'}. Restore the earlier definition, or go on with this one by adding --agent ${agent}.`;
  throw new TroupeError('replaced-agent', message);
}

/** A model that is named also decides where sizes resolve, so it is named only if the agent would now get another. */
async function modelNow(agent: string, runtime: Runtime): Promise<string | undefined> {
  return runtime.inspect({ agent }, async (run) => run.model.name).catch(() => undefined);
}

function restrictionsOf(
  saved: PermissionSettings,
  given: PermissionSettings,
  { environment }: Runtime,
): { kept: PermissionSettings; dropped: string[] } {
  const configured = environment.settings.permissions?.mode ?? 'ask';
  const rank = saved.mode ? PERMISSION_MODES.indexOf(saved.mode) : -1;
  const isLooser = rank > PERMISSION_MODES.indexOf(configured);
  const both = (key: 'ask' | 'deny'): string[] => [...new Set([...(saved[key] ?? []), ...(given[key] ?? [])])];
  const mode = given.mode ?? (isLooser ? configured : rank < 0 ? undefined : saved.mode);
  const dropped = [
    ...(isLooser && !given.mode ? [`--permission-mode ${saved.mode}`] : []),
    ...(saved.allow?.length && !given.allow ? ['--allow'] : []),
  ];
  return {
    kept: {
      mode,
      allow: given.allow,
      ask: both('ask'),
      deny: both('deny'),
      sandbox: given.sandbox ?? (saved.sandbox || undefined),
    },
    dropped,
  };
}

function stricterLimits(saved: Partial<Limits>, { environment }: Runtime): Partial<Limits> {
  const configured = { ...DEFAULT_LIMITS, ...environment.settings.limits };
  const isStricter = ([name, value]: [string, unknown]): boolean =>
    typeof value === 'number' && value < configured[name as keyof Limits];
  return Object.fromEntries(Object.entries(saved).filter(isStricter));
}
