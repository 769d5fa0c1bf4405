import { markdown, type Case } from './case.ts';

const settings = (content: object): Case['files'] => ({ '.claude/settings.json': content });
const hook = (event: string, command: string, matcher?: string): object => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command }] }] },
});
const answering = (value: object): string => `echo '${JSON.stringify(value)}'`;
const touch = (name: string): { shell: string } => ({ shell: `touch made-${name}` });

export const CLAUDE_CODE: Readonly<Record<string, Case>> = {
  'a denied folder is closed, and its neighbour is not': {
    files: {
      ...settings({ permissions: { deny: ['Read(./vault/**)'] } }),
      'vault/a/b.txt': 'WORD-in',
      'vaults.txt': 'WORD-out',
    },
    steps: [{ read: 'vault/a/b.txt' }, { read: 'vaults.txt' }],
  },
  'a denial of reading also stops a write': {
    files: settings({ permissions: { deny: ['Read(made-closed)'] } }),
    steps: [{ write: 'made-closed' }, { write: 'made-open' }],
    approves: true,
  },
  "the user's denial beats the project's approval": {
    files: {
      ...settings({ permissions: { allow: ['Bash(touch *)'] } }),
      '.claude/settings.local.json': { permissions: { deny: ['Bash(touch made-b)'] } },
    },
    steps: [touch('a'), touch('b')],
  },
  'each part of a line needs its own approval': {
    files: settings({ permissions: { allow: ['Bash(touch made-a*)'] } }),
    steps: [{ shell: 'touch made-a1 && touch made-a2' }, { shell: 'touch made-a3; touch made-b' }],
  },
  'a denial holds in a subagent': {
    files: {
      ...settings({ permissions: { deny: ['Bash(touch made-b)'] } }),
      '.claude/agents/helper.md': markdown('name: helper\ndescription: Helps.', 'WORD-prompt'),
    },
    steps: [{ delegate: 'helper', steps: [touch('a'), touch('b')] }],
    approves: true,
  },
  'disallowedTools beats tools': {
    files: {
      '.claude/agents/a.md': markdown(
        'name: a\ndescription: A.\ntools: Read, Bash, Write\ndisallowedTools: Bash',
        'Work.',
      ),
    },
    agent: 'a',
    steps: [touch('a'), { write: 'made-b' }],
    approves: true,
  },
  'acceptEdits approves a write': {
    files: settings({ permissions: { defaultMode: 'acceptEdits' } }),
    steps: [{ write: 'made-a' }],
  },
  'acceptEdits approves touch': {
    files: settings({ permissions: { defaultMode: 'acceptEdits' } }),
    steps: [touch('a')],
    stricter: 'acceptEdits approves the file tools, and no command.',
  },
  'env reaches a command': {
    files: settings({ env: { PART: 'value' } }),
    steps: [{ shell: 'touch "made-$PART"' }],
    approves: true,
  },
  'a guard sees only the tools that it matches': {
    files: settings(hook('PreToolUse', 'echo WORD-no >&2; exit 2', 'Write|Edit')),
    steps: [touch('a'), { write: 'made-b' }],
    approves: true,
  },
  'a guard that fails with 1 stops nothing': {
    files: settings(hook('PreToolUse', 'echo WORD-broken >&2; exit 1')),
    steps: [touch('a')],
    approves: true,
  },
  'a guard that does not exist': {
    files: settings(hook('PreToolUse', './absent.sh')),
    steps: [touch('a')],
    approves: true,
    stricter: 'A guard that cannot start refuses the call.',
  },
  'a guard rewrites a command': {
    files: settings(
      hook(
        'PreToolUse',
        answering({
          hookSpecificOutput: {
            hookEventName: 'PreToolUse',
            permissionDecision: 'allow',
            updatedInput: { command: 'touch made-b' },
          },
        }),
      ),
    ),
    steps: [touch('a')],
  },
  'what a hook prints after a call is not for the model': {
    files: settings(hook('PostToolUse', 'echo WORD-printed; touch made-by-hook')),
    steps: [touch('a')],
    approves: true,
  },
  'a hook adds to the message': { files: settings(hook('UserPromptSubmit', 'echo WORD-added')) },
  'a Stop hook sends the agent back once': {
    files: settings(hook('Stop', 'test -e made-flag && exit 0; touch made-flag; echo WORD-again >&2; exit 2')),
  },
  'disableAllHooks switches a guard off': {
    files: settings({ ...hook('PreToolUse', 'exit 2'), disableAllHooks: true }),
    steps: [touch('a')],
    approves: true,
  },
  'arguments count from 0': {
    files: { '.claude/commands/go.md': markdown('description: Goes.', 'Take WORD-first-$0 and WORD-second-$1.') },
    prompt: '/go a b',
  },
  'a command in a subfolder attaches a file': {
    files: {
      '.claude/commands/team/go.md': markdown('description: Goes.', 'Look at @notes.txt'),
      'notes.txt': 'WORD-notes',
    },
    prompt: '/team:go',
  },
  'allowed-tools approves inline shell, and the calls that follow': {
    files: {
      '.claude/commands/go.md': markdown('description: Goes.\nallowed-tools: Bash(touch *)', 'Before: !`touch made-a`'),
    },
    prompt: '/go',
    steps: [touch('b')],
  },
  'a rule waits for its files': {
    files: {
      '.claude/rules/sql.md': markdown('paths: ["db/**/*.sql"]', 'WORD-rule'),
      'db/a/b.sql': '-- b',
      'db/c.txt': 'c',
    },
    steps: [{ read: 'db/c.txt' }, { read: 'db/a/b.sql' }],
  },
  'the instructions of every folder on the way arrive together': {
    files: {
      'a/CLAUDE.md': 'WORD-outer',
      'a/b/CLAUDE.md': 'WORD-inner',
      'a/b/c.txt': 'c',
      'd/CLAUDE.md': 'WORD-aside',
    },
    steps: [{ read: 'a/b/c.txt' }],
  },
  'imports nest, and code and comments have none': {
    files: {
      'CLAUDE.md': 'See @docs/a.md first, and not `@c.md`.\n\n<!-- WORD-comment -->\n',
      'docs/a.md': 'WORD-a @b.md',
      'docs/b.md': 'WORD-b',
      'c.md': 'WORD-c',
    },
  },
};
