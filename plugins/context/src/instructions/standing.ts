import type { AgentDefinition, Run, Services } from '@troupejs/core';
import { formatsOf, type FoundInstructions, type Instruction } from '@troupejs/kit/contracts';
import { perRun } from '@troupejs/kit/tools';
import { readSources, sourcesFor } from './shared.ts';
import { tell, warnOf } from './telling.ts';

/** They are read once, so nothing that the run does can change what it is told. */
export const instructionsFor = perRun(async (run): Promise<FoundInstructions> => {
  const found = await readSources(sourcesFor(formatsOf(run.agent), run.services));
  warnOf(found.diagnostics, run);
  return found;
});

export const standingIn = perRun(async (run) =>
  tell(fromTheStart(await instructionsFor(run)), () => false, run.services, run),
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
