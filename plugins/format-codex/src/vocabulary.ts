import type { Todo } from '@troupejs/kit/contracts';
import { alias, defineVocabulary, listSchema, schemaOf } from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const step = objectSchema({
  step: schemaOf('string', 'The task.'),
  status: { type: 'string', enum: ['pending', 'in_progress', 'completed'] },
});

export const vocabulary = defineVocabulary({
  aliases: [
    alias('shell_command', 'shell', { command: 'command', workdir: 'cwd', timeout_ms: 'timeout_ms' }),
    {
      ...alias('apply_patch', 'patch', {
        input: { to: 'patch', schema: schemaOf('string', 'The patch.'), required: true },
      }),
      // It is Codex's one way to create and to change a file, so it stands for those tools too.
      tools: ['patch', 'write', 'edit'],
    },
    alias('read_file', 'read', { file_path: 'path', offset: 'offset', limit: 'limit' }),
    alias('list_dir', 'list', { dir_path: 'path' }),
    alias('grep_files', 'grep', { pattern: 'pattern', include: 'glob', path: 'path' }),
    alias('web_search', 'web_search', { query: 'query' }),
    alias(
      'update_plan',
      'todo_write',
      {
        explanation: { schema: schemaOf('string', 'Why the plan changed.') },
        plan: { schema: listSchema(step), required: true },
      },
      {
        adjust: (_, { plan }) => ({
          todos: (plan as { step: string; status: Todo['status'] }[]).map(({ step, status }) => ({
            content: step,
            status,
          })),
        }),
      },
    ),
    alias('spawn_agent', 'delegate', { agent_type: 'agent', message: 'prompt' }),
  ],
  keeps: ['skill'],
});
