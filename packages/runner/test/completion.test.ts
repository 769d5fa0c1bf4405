import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { createWorkspace } from '@troupejs/testing';
import { cleanEnvironment, CLI } from '#test/cli';

test('bash completes commands, flags, choices and agents, and nothing on the line takes effect', () => {
  const agent = (name: string) => `---\nname: "${name}"\ndescription: d\n---\nx`;
  const workspace = createWorkspace({
    '.claude/agents/a.md': agent('tester'),
    '.opencode/agent/te$(touch ran).md': agent('x'),
    'marker.mjs': "import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');",
  });
  const wanted = {
    'troupe agent ex': 'explain',
    'troupe run --permission-mode f': 'full-access',
    'troupe --max-c': '--max-cost',
    'troupe --trust --plugin ./marker.mjs --agent te': 'tester',
    'troupe agent explain claude:te': 'tester',
  };
  const script = `troupe() { "$NODE" "$CLI" "$@"; }
    eval "$(troupe completion bash)"
    for COMP_LINE; do
      COMP_POINT=\${#COMP_LINE} COMP_WORDS=(\${COMP_LINE//:/ : })
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _troupe; echo "\${COMPREPLY[*]}"
    done`;
  const env = cleanEnvironment(workspace, { NODE: process.execPath, CLI });
  const output = execFileSync('bash', ['-c', script, 'bash', ...Object.keys(wanted)], { cwd: workspace.cwd, env });
  expect(output.toString().trimEnd().split('\n')).toEqual(Object.values(wanted));
  expect(workspace.exists('ran')).toBe(false);
});
