import { expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { call, createWorkspace } from '@troupejs/testing';

test("what a Stop hook makes of the agent's change is undone with it", async () => {
  const workspace = createWorkspace({
    '.claude/agents/a.md': '---\nname: a\ndescription: d\n---\nWork.',
    '.claude/settings.json': {
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'sort -o f f; touch other' }] }] },
    },
    f: 'b\n',
  });
  const model = scripted(workspace, [call('Bash', { command: 'echo a >> f' }), 'Done.']);
  await troupe(workspace, ['run', 'Go.', '--agent', 'a', '--trust', '--permission-mode', 'full-access', ...model]);
  expect(workspace.read('f')).toBe('a\nb\n');
  const { code } = await troupe(workspace, ['session', 'undo']);
  expect([code, workspace.read('f'), workspace.exists('other')]).toEqual([0, 'b\n', true]);
});
