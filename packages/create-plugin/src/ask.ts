import { cancel, isCancel, select, text } from '@clack/prompts';
import { KINDS, type Kind } from './kinds.ts';
import { faultInName } from './names.ts';

/** Asks for whatever the command line left out. */
export async function ask(given: { name?: string; kind?: Kind }): Promise<{ name: string; kind: Kind }> {
  const validate = (name = ''): string | undefined => faultInName(name.trim());
  const name = given.name ?? answered(await text({ message: 'What is its package called?', validate })).trim();
  const options = Object.entries(KINDS).map(([value, { hint }]) => ({ value: value as Kind, hint }));
  return { name, kind: given.kind ?? answered(await select({ message: 'What does it add?', options })) };
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (!isCancel(answer)) return answer as Exclude<T, symbol>;
  cancel('Nothing was written.');
  return process.exit(130);
}
