import { atTop, messageOf, TroupeError, type AgentDefinition, type RunRequest, type Runtime } from '@troupejs/core';
import { textOf, userMessage } from '@troupejs/kit/text';
import { GENERATE_PROMPT } from './prompts.ts';

export type Generation = Pick<RunRequest, 'model' | 'signal'>;

const ADVICE =
  'Check your keys with "troupe auth list" and your network, try another --model, or describe the agent more exactly.';
const NONE = { base: 'none', rules: [] } as const;
const AUTHOR: AgentDefinition = {
  id: 'troupe:author',
  name: 'author',
  source: { format: 'troupe', scope: 'builtin' },
  mode: 'primary',
  prompt: '',
  tools: NONE,
  mcp: NONE,
};

/** Asks the model for one JSON object, and hands it to `read`, which throws if it is not what was asked for. */
export async function askForJson<T>(
  runtime: Runtime,
  { system, text, model, signal }: Generation & { readonly system: string; readonly text: string },
  read: (data: Readonly<Record<string, unknown>>) => T,
): Promise<T> {
  try {
    const messages = [userMessage(text)];
    const agent = { ...AUTHOR, model: await configuredModel(runtime) };
    const reply = await runtime.inspect({ agent, model }, (run) => {
      const stop = (): void => run.stop('interrupted', 'It was interrupted.');
      signal?.throwIfAborted();
      signal?.addEventListener('abort', stop);
      return run
        .ask({ purpose: 'generate', system, messages })
        .finally(() => signal?.removeEventListener('abort', stop));
    });
    const [json] = /\{.*\}/s.exec(textOf(reply)) ?? [];
    if (json === undefined) throw new Error('its answer held no JSON object');
    return read(JSON.parse(json) as Record<string, unknown>);
  } catch (cause) {
    throw new TroupeError('generation-failed', `LLM failed to generate agent: ${messageOf(cause)}\n${ADVICE}`, {
      cause,
    });
  }
}

/** The default agent has the one that the formats' settings name. */
async function configuredModel(runtime: Runtime): Promise<string | undefined> {
  const entry = (await runtime.agents.latest()).entries.find(({ agent }) => agent.id === 'troupe:default');
  return entry?.status === 'loaded' ? atTop(entry.agent).model : undefined;
}

export function generateAgent(
  runtime: Runtime,
  wish: string,
  taken: readonly string[],
  generation: Generation,
): Promise<{ name: string; description: string; prompt: string }> {
  const text = `Names that are taken: ${taken.join(', ') || 'none'}.\n\nThe agent should do this:\n${wish}`;
  return askForJson(runtime, { ...generation, system: GENERATE_PROMPT, text }, (data) => {
    const field = (key: string): string => {
      const value = data[key];
      if (typeof value === 'string' && value.trim()) return value.trim();
      throw new Error(`its answer has no "${key}"`);
    };
    const identifier = field('identifier');
    const name = identifier.toLowerCase().replace(/[ _]+/g, '-');
    if (!/^[a-z\d][a-z\d-]{0,63}$/.test(name))
      throw new Error(`${JSON.stringify(identifier)} is not a plain file name`);
    return { name, description: field('whenToUse'), prompt: field('systemPrompt') };
  });
}
