import { identify, isDefinition, type FormatReader, type LoadedAgent } from '@troupejs/kit/formats';
import { readAgent, type Context } from './agent.ts';
import { CHOOSES_MODE } from './auto.ts';

const READING = 'read_file, list_dir, grep_search, file_search, web_search';

const MODES = [
  {
    name: 'Read',
    description: 'Reads and searches. It changes no file and runs no command.',
    tools: READING,
    prompt:
      'You can read and search, and nothing else. When the request needs a change, describe it, and say that Write mode can make it.',
  },
  { name: 'Write', description: 'Changes files and uses the terminal, so it can test its own work.', prompt: '' },
  {
    name: 'Ask',
    description: 'Answers questions about the code, and changes nothing.',
    tools: READING,
    prompt: 'Answer the question from the code, which you can read but not change. Give path:line for each claim.',
  },
  {
    name: 'Plan',
    description: 'Studies the code and answers with a plan, without carrying it out.',
    tools: `${READING}, other`,
    prompt:
      'Plan the change, and make none. Read the code that it will touch, and ask about what only the user can settle. Answer with numbered steps that name their files and checks, and then the risks.',
  },
  { name: 'Auto', description: 'Has a small model choose Read or Write for each message.', prompt: '' },
];

export function readModes(reader: FormatReader, context: Context): Promise<LoadedAgent[]> {
  return Promise.all(
    MODES.map(async ({ prompt, ...fields }) => {
      const markdown = reader.builtin({ ...fields, model: 'inherit' }, prompt);
      const mode = await readAgent(identify('firebender', fields.name, markdown.fields), markdown, context);
      // Auto is listed with the most that it can do, so it must not run unless something narrows it.
      return fields.name === 'Auto' && isDefinition(mode) ? { ...mode, requires: [CHOOSES_MODE] } : mode;
    }),
  );
}
