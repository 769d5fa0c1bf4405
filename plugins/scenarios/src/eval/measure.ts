import { maskSecrets, printer, type CommandContext } from '@troupejs/kit/contracts';
import { withScratch } from '@troupejs/kit/files';
import { oneLine, painter } from '@troupejs/kit/text';
import { copyProject, listProject } from '../copy.ts';
import { findScenarios } from '../scenario.ts';
import { readChoices } from './choices.ts';
import { conduct } from './conduct.ts';
import { jobsOf, plan } from './plan.ts';
import { Purse } from './purse.ts';
import { VERSION, type Evaluation, type Trial } from './record.ts';

export interface Listener {
  /** Sees the plan before any request, and may throw. */
  approve(evaluation: Evaluation): void;
  /** Gets all that has finished, at the start and after each run. */
  keep(evaluation: Evaluation): Promise<void>;
}

/** Runs this shard's part of the scenarios that the command line names. */
export async function measure(context: CommandContext, listener: Listener): Promise<Evaluation> {
  const { runtime, args, runOptions, signal } = context;
  const choices = readChoices(context);
  const paths = await findScenarios(args, runtime);
  const original = await listProject(runtime);

  return withScratch(async ({ project: root }) => {
    // Every run starts from this copy, so the user may go on editing.
    await copyProject(original, root);
    const setting = { runtime, project: { ...original, root }, isLive: true };
    const entries = await plan(paths, choices.models, runOptions, setting);
    const { runs, parallel, shard } = choices;
    const jobs = jobsOf(entries, choices);
    const share = jobs.length / (entries.length * runs);
    const purse = new Purse((runOptions.limits?.maxCostUsd ?? Infinity) * (share || 1));

    const trials: Trial[] = [];
    const soFar = (): Evaluation => ({
      version: VERSION,
      plan: { runs, pairings: entries.map(({ pairing }) => pairing) },
      shard: shard && `${shard.number}/${shard.of}`,
      stopped: trials.length === jobs.length ? undefined : purse.isEmpty && !signal.aborted ? 'cost' : 'interrupted',
      costUsd: purse.spent,
      trials: [...trials],
    });
    listener.approve(soFar());
    await listener.keep(soFar());
    await conduct(jobs, { setting, purse, parallel, signal, warn: warningOnce(context) }, (trial) => {
      announce(trial, `${trials.push(trial)}/${jobs.length}`, context);
      return listener.keep(soFar());
    });
    return soFar();
  });
}

function announce({ passed, path, model, run }: Trial, count: string, { runtime, terminal }: CommandContext): void {
  const paint = painter(terminal.stderr, runtime.environment.env);
  const which = maskSecrets(runtime, oneLine(`${path} on ${model}, run ${run}`, 400));
  terminal.stderr.write(`${passed ? paint('green', '✓') : paint('red', '✗')} ${count} ${paint('dim', which)}\n`);
}

function warningOnce(context: CommandContext): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) printer(context).warning(message);
    said.add(message);
  };
}
