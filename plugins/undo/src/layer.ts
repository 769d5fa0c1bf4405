import { phases, type CheckedCall, type Effect, type Middleware, type Run } from '@troupejs/core';
import { jobsIn, onlyReadsSlot, type Tidying } from '@troupejs/kit/contracts';
import { perRun } from '@troupejs/kit/tools';
import type { Recorder } from './record/recorder.ts';
import { recordedIn } from './recorded.ts';
import type { UndoSettings } from './settings.ts';

const tree = perRun((): { recorder?: Promise<Recorder> } => ({}));

/** Nothing more is loaded until a call may write. */
export function recording(settings: UndoSettings): Middleware {
  return {
    name: 'undo',
    // Outside the hooks, so that what a formatter makes of an edit belongs to that edit.
    order: phases.prepare,
    async run(run, next) {
      if (!run.parent && recordedIn(run.conversation).length > 0) (await import('./news.ts')).tellOfMoves(run);
      const receipt = await next();
      return (await tree(run).recorder)?.settle(receipt) ?? receipt;
    },
    async perform(call, run, next) {
      if (!(await mayWrite(call, run))) return next();
      const { root } = run;
      const recorder = (tree(root).recorder ??= import('./record/recorder.ts').then(
        ({ Recorder }) => new Recorder(root, settings),
      ));
      return (await recorder).around(call, run, next);
    },
    async finish(run) {
      if (!run.parent) await (await tree(run).recorder)?.close();
    },
  };
}

export const tidying: Tidying = async (run, work) => {
  const recorder = await tree(run.root).recorder;
  return recorder ? recorder.aroundTidying(run, work) : work();
};

async function mayWrite(call: CheckedCall, run: Run): Promise<boolean> {
  // What the user runs with `!` is the user's own change.
  if (call.by === 'user') return false;
  // To wait for a job is to wait for a command.
  if (call.tool.name === 'job_output') return jobsIn(run.root.conversation).some((job) => job.isRunning());
  return call.effects.some(isWriting) && !(await run.services.find(onlyReadsSlot)?.(call, run));
}

export function isWriting(effect: Effect): boolean {
  if (effect.type === 'mcp') return !effect.readOnly;
  const kind = effect.type === 'unspecified' ? effect.can : effect.type;
  return kind === 'write' || kind === 'execute' || kind === 'mcp';
}
