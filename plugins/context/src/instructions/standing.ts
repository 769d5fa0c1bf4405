import type { AgentDefinition, Run, Services } from '@troupejs/core';
import { formatsOf, type FoundInstructions, type Instruction, type Reading } from '@troupejs/kit/contracts';
import { perRun } from '@troupejs/kit/tools';
import { readSources, sourcesFor } from './shared.ts';
import { tell, warnOf } from './telling.ts';

async function readFor(run: Run, when?: Reading): Promise<FoundInstructions> {
  const found = await readSources(sourcesFor(formatsOf(run.agent), run.services), when);
  warnOf(found.diagnostics, run);
  return found;
}

/** Read once in a run, when it first touches a file. */
export const instructionsFor = perRun((run) => readFor(run));

export const standingIn = perRun(async (run) =>
  tell(fromTheStart(await readFor(run, { atStart: true })), () => false, run.services, run),
);

/** What an agent is told from the start. Without a run, no rule is asked and nobody is warned. */
export async function standingInstructions(
  agent: AgentDefinition,
  services: Services,
  run?: Run,
): Promise<Instruction[]> {
  if (run) return standingIn(run);
  return tell(fromTheStart(await readSources(sourcesFor(formatsOf(agent), services))), () => false, services);
}

function fromTheStart({ instructions }: FoundInstructions): Instruction[] {
  return instructions.filter(({ paths }) => paths === undefined);
}
