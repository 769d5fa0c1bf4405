import type { Names } from './names.ts';

interface Template {
  readonly hint: string;
  readonly dependencies?: Readonly<Record<string, string>>;
  summary(names: Names): string;
  /** A run that uses the plugin, from the folder above it. */
  run(names: Names): string;
}

export type Kind = 'format' | 'tool' | 'provider';

/** Each has its sources in the folder of that name under `templates`. */
export const KINDS: Readonly<Record<Kind, Template>> = {
  format: {
    hint: "reads another tool's agent files",
    summary: ({ id }) => `Runs the agents in .${id}/agents in Troupe.`,
    run: ({ folder, id }) =>
      `mkdir -p .${id}/agents && cp -n ${folder}/example/reader.md .${id}/agents/\n  troupe run --plugin ./${folder} --agent ${id}:reader "What is in ${folder}/package.json?"`,
  },
  tool: {
    hint: 'gives agents something new to do',
    summary: ({ snakeId }) => `Gives Troupe's agents the tool ${snakeId}.`,
    run: ({ folder, snakeId }) => `troupe run --plugin ./${folder} "Use ${snakeId} on ${folder}/README.md"`,
  },
  provider: {
    hint: 'connects a model service',
    dependencies: { '@ai-sdk/openai-compatible': '^2.0.92', zod: '^4.6.7' },
    summary: ({ id }) => `Runs Troupe's agents on the models of ${id}.`,
    run: ({ folder, id, snakeId }) =>
      `${snakeId.toUpperCase()}_API_KEY=KEY troupe run --plugin ./${folder} --model ${id}/MODEL "Say hello"`,
  },
};
