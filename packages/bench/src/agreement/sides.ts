import type { Client } from '../clients.ts';
import type { Case } from './case.ts';
import { CLAUDE_CODE } from './claude-code.ts';
import { OPENCODE } from './opencode.ts';

const MODEL = 'claude-sonnet-5-5';
const PROMPT = 'Do the task.';

/** A tool that can be run, with the command lines that mean the same to it and to Troupe. */
export interface Original {
  /** Of its entry in the clients file. */
  readonly name: string;
  readonly cases: Readonly<Record<string, Case>>;
  asOriginal(client: Client, one: Case): Client;
  readonly approving: readonly string[];
}

export const ORIGINALS: readonly Original[] = [
  {
    name: 'claude-code',
    cases: CLAUDE_CODE,
    asOriginal: (client, { prompt = PROMPT, agent, approves }) => ({
      ...client,
      args: [
        '-p',
        prompt,
        '--model',
        MODEL,
        ...naming(agent),
        ...(approves ? ['--allowedTools', 'Bash,Edit,Write'] : []),
      ],
      // In place of the benchmark's approvals, the project is trusted, as `--trust` has it for Troupe.
      files: { '${HOME}/.claude.json': { projects: { '${PROJECT}': { hasTrustDialogAccepted: true } } } },
    }),
    approving: ['--allow', 'execute', '--allow', 'write'],
  },
  {
    name: 'opencode',
    cases: OPENCODE,
    asOriginal: (client, { prompt = PROMPT, agent }) => ({
      ...client,
      args: ['run', ...naming(agent), ...prompt.replace(/^\//, '--command ').split(' ')],
    }),
    // OpenCode approves whatever no rule mentions.
    approving: ['--permission-mode', 'full-access'],
  },
];

export function asTroupe(client: Client, { prompt = PROMPT, agent, approves }: Case, { approving }: Original): Client {
  const [program = ''] = client.args;
  const flags = ['--trust', '--model', `anthropic/${MODEL}`, ...naming(agent), ...(approves ? approving : [])];
  return { ...client, args: [program, 'run', ...flags, prompt] };
}

function naming(agent: string | undefined): string[] {
  return agent === undefined ? [] : ['--agent', agent];
}
