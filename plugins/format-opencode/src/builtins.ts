interface Builtin {
  readonly name: string;
  readonly description: string;
  readonly mode: 'all' | 'primary' | 'subagent';
  readonly hidden?: boolean;
  readonly tools?: Readonly<Record<string, boolean>>;
  readonly permission?: object;
  readonly prompt?: string;
}

/** OpenCode runs these by itself. They are here so that a definition which adjusts one does not gain every tool. */
const INTERNAL = {
  compaction: 'Shortens a long conversation.',
  title: 'Names a conversation.',
  summary: 'Sums a conversation up.',
};

export const BUILTINS: readonly Builtin[] = [
  { name: 'default', mode: 'all', description: 'A general coding agent with every tool.', tools: { question: true } },
  { name: 'build', mode: 'primary', description: 'Does development work, with every tool.', tools: { question: true } },
  {
    name: 'plan',
    mode: 'primary',
    description: 'Studies the code and plans a change, without making it.',
    tools: { question: true },
    permission: { edit: { '*': 'deny', '.opencode/plans/*.md': 'allow' } },
    prompt:
      'You are planning, so change nothing, through the shell or otherwise. The one exception is a plan of your own in .opencode/plans/. Read the code that the change will touch, ask about what only the user can settle, and answer with numbered steps that name their files and checks.',
  },
  {
    name: 'general',
    mode: 'subagent',
    description: 'Takes on a self-contained task of several steps, which may include research and changes to files.',
    tools: { todowrite: false, todoread: false },
  },
  {
    name: 'explore',
    mode: 'subagent',
    description: 'Explores the codebase without changing it. Use to find code or to learn how something works.',
    tools: { '*': false, read: true, list: true, glob: true, grep: true, bash: true, webfetch: true, websearch: true },
    prompt:
      'You explore, and change nothing: use the shell only to inspect. Search widely first, then read only what matters. Lead with the answer, and give each finding as path:line.',
  },
  ...Object.entries(INTERNAL).map(([name, description]): Builtin => ({
    name,
    description,
    mode: 'primary',
    hidden: true,
    tools: { '*': false },
  })),
];
