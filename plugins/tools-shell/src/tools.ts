import type { Tool } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { objectSchema, pathIn } from '@troupejs/kit/tools';
import { descriptions } from './descriptions.ts';

const id = { type: 'string' };

const shell: Tool<StandardTools['shell']> = {
  name: 'shell',
  description: descriptions.shell,
  parameters: objectSchema(
    { command: { type: 'string', minLength: 1 } },
    {
      cwd: { type: 'string', description: 'Default: the working folder.' },
      timeout_ms: { type: 'integer', minimum: 1, description: 'Milliseconds until it is killed. Default: 120000.' },
      background: { type: 'boolean', description: 'Return at once and keep it running as a job, as for a server.' },
    },
  ),
  can: ['execute'],
  touches: ({ command, cwd = '.' }, run) => [{ type: 'execute', command, cwd: pathIn(run, cwd) }],
  run: async (input, context) => (await import('./jobs.ts')).runCommand(input, context),
};

const jobOutput: Tool<StandardTools['job_output']> = {
  name: 'job_output',
  description: descriptions.job_output,
  parameters: objectSchema(
    { id },
    { wait_ms: { type: 'integer', minimum: 0, description: 'Milliseconds to wait for its end.' } },
  ),
  can: [],
  run: async (input, { run }) => (await import('./jobs.ts')).watchJob(input, run),
};

const jobKill: Tool<StandardTools['job_kill']> = {
  name: 'job_kill',
  description: descriptions.job_kill,
  parameters: objectSchema({ id }),
  can: ['execute'],
  // It reaches only a command that this conversation was allowed to start.
  touches: () => [],
  run: async (input, { run }) => (await import('./jobs.ts')).killJob(input, run),
};

export const tools: readonly Tool[] = [shell, jobOutput, jobKill];
