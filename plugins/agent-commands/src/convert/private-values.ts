import { readFile } from 'node:fs/promises';
import { TroupeError, type AgentDefinition, type Runtime } from '@troupejs/core';
import { maskSecrets, type AgentDraft } from '@troupejs/kit/contracts';

/** Some formats fill in variables as they load. A converted file gets committed, so their values must stay out of it. */
export async function refusePrivateValues(
  { source, origins }: AgentDefinition,
  { description, prompt }: Pick<AgentDraft, 'description' | 'prompt'>,
  runtime: Runtime,
): Promise<void> {
  const prose = `${description}\n${prompt}`;
  const paths = new Set([source, origins?.prompt, origins?.description].flatMap((origin) => origin?.path || []));
  const files = await Promise.all([...paths].map((path) => readFile(path, 'utf8').catch(() => '')));
  const written = files.join('\n');
  const words = new Set(written.match(/\w+/g));
  const [variable] =
    Object.entries(runtime.environment.env).find(
      ([name, value]) => value && words.has(name) && prose.includes(value) && !written.includes(value),
    ) ?? [];
  if (variable === undefined && maskSecrets(runtime, prose) === prose) return;
  const what = variable === undefined ? 'one of your keys' : `the value of ${variable}`;
  throw new TroupeError('private-value', `Its text holds ${what}, which would be written out. Take that out first.`);
}
