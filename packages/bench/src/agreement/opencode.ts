import { markdown, type Case } from './case.ts';

const config = (content: object): Case['files'] => ({ 'opencode.json': content });
const touch = (name: string): { shell: string } => ({ shell: `touch made-${name}` });

export const OPENCODE: Readonly<Record<string, Case>> = {
  'the last rule that matches decides': {
    files: config({ permission: { bash: { 'touch *': 'deny', 'touch made-a*': 'allow', 'touch made-ab': 'deny' } } }),
    steps: [touch('a'), touch('ab'), touch('c')],
    approves: true,
  },
  "an agent's rule overrides the configuration's": {
    files: {
      ...config({ permission: { bash: { 'touch *': 'deny' } } }),
      '.opencode/agents/a.md': markdown(
        'description: A.\npermission:\n  bash:\n    "touch made-a": allow',
        'WORD-prompt',
      ),
    },
    agent: 'a',
    steps: [touch('a'), touch('b')],
    approves: true,
  },
  'edit governs writing': {
    files: config({ permission: { edit: { '*': 'allow', 'made-b': 'deny' } } }),
    steps: [{ write: 'made-a' }, { write: 'made-b' }],
    approves: true,
  },
  'a read rule closes a file': {
    files: { ...config({ permission: { read: { '*.key': 'deny' } } }), 'a.key': 'WORD-key', 'a.txt': 'WORD-text' },
    steps: [{ read: 'a.key' }, { read: 'a.txt' }],
    approves: true,
  },
  'cat reads a file that a rule closes': {
    files: { ...config({ permission: { read: { '*.key': 'deny' } } }), 'a.key': 'WORD-key' },
    steps: [{ shell: 'cat a.key' }],
    approves: true,
    stricter: 'A command that names a denied file is refused.',
  },
  'plan does not write': { files: config({}), agent: 'plan', steps: [{ write: 'made-a' }], approves: true },
  'a subagent keeps its own rules': {
    files: {
      '.opencode/agents/helper.md': markdown(
        'description: Helps.\nmode: subagent\npermission:\n  bash:\n    "touch made-b": deny',
        'WORD-prompt',
      ),
    },
    steps: [{ delegate: 'helper', steps: [touch('a'), touch('b')] }, touch('c')],
    approves: true,
  },
  'the highest placeholder takes the rest': {
    files: { '.opencode/commands/go.md': markdown('description: Goes.', 'Take WORD-first-$1 and $2.') },
    prompt: '/go a b WORD-rest',
  },
  'a command in the configuration runs inline shell': {
    files: config({ command: { go: { template: 'It is !`echo WORD-$((40 + 2))`' } } }),
    prompt: '/go',
    approves: true,
  },
  'inline shell runs despite a denial': {
    files: config({
      permission: { bash: { 'touch *': 'deny' } },
      command: { go: { template: 'Go. !`touch made-a`' } },
    }),
    prompt: '/go',
    approves: true,
    stricter: "A command's inline shell passes the rules like any other call.",
  },
  'instructions takes globs': {
    files: { ...config({ instructions: ['rules/*.md'] }), 'rules/a.md': 'WORD-a', 'rules/b.txt': 'WORD-b' },
  },
  'a nested AGENTS.md comes with a read': {
    files: { 'AGENTS.md': 'WORD-top', 'lib/AGENTS.md': 'WORD-nested', 'lib/a.txt': 'a' },
    steps: [{ read: 'README.md' }, { read: 'lib/a.txt' }],
  },
};
