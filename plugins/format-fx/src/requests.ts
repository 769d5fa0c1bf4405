import type { ToolAlias } from '@troupejs/core';
import { callTo, schemaOf } from '@troupejs/kit/formats';
import { objectSchema } from '@troupejs/kit/tools';

const YIELD_MS = 30_000;

interface ShellRequest {
  readonly action: 'run' | 'interact' | 'stop';
  readonly command?: string;
  readonly cwd?: string;
  readonly profile?: string;
  readonly yield_time_ms?: number;
  readonly timeout_ms?: number;
  readonly session_id?: string;
  readonly chars?: string;
  readonly force?: boolean;
}

type SubagentRequest = { readonly action: 'run' | 'message' } & Readonly<
  Partial<Record<'task' | 'agent' | 'message' | 'instructions' | 'profile' | 'model' | 'effort', string>>
>;

// Each `request` is one flat object, because several providers refuse a schema with alternatives.
export const shell: ToolAlias = {
  name: 'shell',
  tools: ['shell', 'job_output', 'job_kill'],
  description:
    '"run" starts a command in a new shell, with no input and no terminal; "cd" and variables do not carry over. One that outlasts yield_time_ms goes on as a job: give its id as session_id to "interact" for new output, or to "stop".',
  parameters: () =>
    objectSchema({
      request: objectSchema(
        { action: { type: 'string', enum: ['run', 'interact', 'stop'] } },
        {
          command: { type: 'string' },
          cwd: { type: 'string' },
          profile: schemaOf('string', '"clean" skips the start-up files.'),
          tty: schemaOf('boolean', 'Has no effect.'),
          yield_time_ms: schemaOf('integer', `Default: ${YIELD_MS}.`),
          timeout_ms: { type: 'integer', minimum: 1 },
          session_id: { type: 'string' },
          chars: schemaOf('string', 'Must be empty.'),
          force: { type: 'boolean' },
        },
      ),
    }),
  translate(input) {
    const request = input.request as ShellRequest;
    const { action, cwd, profile, yield_time_ms: waitMs, timeout_ms, force } = request;
    if (action === 'run') {
      return callTo('shell', {
        command: needed(request, 'command'),
        cwd,
        timeout_ms,
        yield_ms: waitMs ?? YIELD_MS,
        clean: profile === 'clean',
      });
    }
    if (request.chars) throw new Error('A command has no input here. Stop it, and run it with its input piped in.');
    const id = needed(request, 'session_id');
    return action === 'stop' ? callTo('job_kill', { id, force }) : callTo('job_output', { id, wait_ms: waitMs });
  },
};

export const subagent: ToolAlias = {
  name: 'subagent',
  tools: ['delegate'],
  parameters: () =>
    objectSchema({
      request: objectSchema(
        {
          action: {
            type: 'string',
            enum: ['run', 'message'],
            description: '"run" does one task. "message" starts or continues a named subagent.',
          },
        },
        {
          task: schemaOf('string', 'For "run".'),
          agent: schemaOf('string', 'For "message": a label of your choice, not a profile.'),
          message: schemaOf('string', 'For "message".'),
          instructions: schemaOf('string', "Joins a new subagent's prompt."),
          profile: schemaOf('string', 'One of the listed agents, for a new subagent.'),
          model: { type: 'string' },
          effort: { type: 'string' },
        },
      ),
    }),
  translate(input) {
    const request = input.request as SubagentRequest;
    const { action, profile: agent, model, effort, instructions } = request;
    const task =
      action === 'run'
        ? { prompt: needed(request, 'task') }
        : { prompt: needed(request, 'message'), name: needed(request, 'agent') };
    return callTo('delegate', { ...task, agent, model, effort, instructions });
  },
};

function needed<Key extends string>(
  request: { readonly action: string } & Partial<Record<NoInfer<Key>, string>>,
  key: Key,
): string {
  const value: string | undefined = request[key];
  if (value) return value;
  throw new Error(`The action "${request.action}" needs "${key}".`);
}
