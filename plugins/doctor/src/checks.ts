import { messageOf, type Run, type Runtime } from '@troupejs/core';
import { checkupSlot, effectiveMode, wantsSandbox, type Checkup } from '@troupejs/kit/contracts';

export interface Check {
  readonly name: string;
  readonly ok: boolean;
  /** What a run would use or, if not `ok`, what would stop it. */
  readonly text: string;
}

const CHECKUPS: readonly Checkup[] = [
  { name: 'agent', describe: (run) => `${run.agent.id}, in the mode ${effectiveMode(run).mode}` },
  { name: 'model', describe: ({ model }) => [model.name, model.insteadOf?.notice].filter(Boolean).join('. ') },
  { name: 'key', describe: describeKey },
  { name: 'sandbox', describe: withoutSandbox },
];

/** What a run with no flags would use. */
export async function checkUp(runtime: Runtime): Promise<Check[]> {
  // A plugin's own check takes the place of the one here that has its name.
  const checkups = new Map([...CHECKUPS, ...runtime.all(checkupSlot)].map((each) => [each.name, each]));
  try {
    return await runtime.inspect({}, (run) => Promise.all([...checkups.values()].map((each) => attempt(each, run))));
  } catch (error) {
    return [{ name: 'agent', ok: false, text: messageOf(error) }];
  }
}

async function attempt(checkup: Checkup, run: Run): Promise<Check> {
  try {
    return { name: checkup.name, ok: true, text: await checkup.describe(run) };
  } catch (error) {
    return { name: checkup.name, ok: false, text: messageOf(error) };
  }
}

function describeKey(run: Run): string {
  let provider: Run['model']['provider'];
  try {
    ({ provider } = run.model);
  } catch (cause) {
    throw new Error('None, until there is a model.', { cause });
  }
  const missing = provider.missing?.();
  if (missing !== undefined) throw new Error(missing);
  return `${provider.name} has what it needs. No request was sent to try it.`;
}

function withoutSandbox(run: Run): string {
  if (!wantsSandbox(run)) return 'off';
  throw new Error('It is required, and no plugin provides one. Install @troupejs/sandbox.');
}
