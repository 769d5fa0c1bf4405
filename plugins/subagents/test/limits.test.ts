import { expect, test } from '@jest/globals';
import { call, testAgent } from '@troupejs/testing';
import { delegate, foreign, only, team, write } from './support.ts';

const coordinator = (delegation = {}) => testAgent('top', { tools: only('read', 'delegate'), delegation });
const inherit = { base: 'inherit', rules: [] };

test.each([
  ['a coordinator uses a worker of its own format', [coordinator(), testAgent('child')], true],
  ['across formats, being read-only is passed down', [coordinator(), foreign('child')], false],
  ['unless the definition names that child', [coordinator({ named: ['child'] }), foreign('child')], true],
  ['a wildcard names nobody', [coordinator({ named: ['*'] }), foreign('child')], false],
  [
    'a parent with a shell passes nothing down',
    [testAgent('top', { tools: only('shell', 'delegate') }), foreign('child')],
    true,
  ],
  ['a format may cap a child at what both have', [coordinator({ capsChildren: 'always' }), testAgent('child')], false],
  ['a cap may apply only below the top', [coordinator({ capsChildren: 'as-child' }), testAgent('child')], true],
  ["to inherit is to get the parent's tools", [coordinator(), testAgent('child', { tools: inherit })], false],
])('%s', async (_, agents, isWritten) => {
  const harness = team({ agents, script: { top: [delegate('child'), 'Done.'], child: [write(), 'Done.'] } });
  const { receipt } = await harness.run();
  expect([receipt.children[0].status, harness.workspace.exists('made.txt')]).toEqual(['done', isWritten]);
});

test.each([
  ['a read-only run', testAgent('top'), { mode: 'read-only' }],
  ["the user's deny rule", testAgent('top'), { deny: ['write'] }],
  ['a read-only parent of another format', coordinator(), {}],
  [
    "a parent's cap",
    testAgent('top', { tools: only('shell', 'delegate'), delegation: { capsChildren: 'always' } }),
    {},
  ],
])('%s also binds a grandchild', async (_, top, permissions) => {
  const loose = { permissionMode: { mode: 'full-access', mayLoosen: true } };
  const harness = team({
    agents: [top, foreign('child', loose), foreign('leaf', loose)],
    script: {
      top: [delegate('child'), 'Done.'],
      child: [write(), delegate('leaf'), 'Done.'],
      leaf: [write(), 'Done.'],
    },
  });
  const { receipt } = await harness.run({ permissions });
  expect(receipt.children).toMatchObject([
    { denials: [{ tool: 'write' }], children: [{ denials: [{ tool: 'write' }] }] },
  ]);
  expect(harness.workspace.exists('made.txt')).toBe(false);
});

test.each([
  ['a copy', undefined],
  ['a child that inherits', 'child'],
])('%s keeps the rules that narrow a tool', async (_, agent) => {
  const onlyEcho = [
    { decision: 'deny', effect: 'execute', text: 'Bash(echo *)' },
    { decision: 'defer', effect: 'execute', subject: { type: 'wildcard', pattern: 'echo *' }, text: 'Bash(echo *)' },
  ];
  const commands = [call('shell', { command: 'touch marker' }), call('shell', { command: 'echo a' })];
  const { receipt } = await team({
    agents: [testAgent('top', { permissions: [onlyEcho] }), testAgent('child', { tools: inherit })],
    script: { '*': [delegate(agent), ...commands, 'Done.'] },
  }).run({ limits: { maxDepth: 1 } });
  expect(receipt.children[0]).toMatchObject({ commands: ['echo a'], denials: [{ by: 'policy' }] });
});

test("a child's own deny rule holds, and is named", async () => {
  const subject = { type: 'wildcard', pattern: 'drafts/*' };
  const harness = team({
    files: { 'drafts/a.txt': 'the secret' },
    agents: [
      testAgent('top'),
      testAgent('child', { permissions: [[{ decision: 'deny', effect: 'read', subject, text: 'no drafts' }]] }),
    ],
    script: {
      top: [delegate('child'), 'Done.'],
      child: [call('read', { path: 'drafts/a.txt' }), call('grep', { pattern: 'the', path: 'drafts' }), 'Done.'],
    },
  });
  const { receipt } = await harness.run();
  expect(receipt.children[0].denials.map(({ reason }) => reason.includes('no drafts'))).toEqual([true, true]);
  expect(JSON.stringify(harness.requests.map(({ messages }) => messages))).not.toContain('the secret');
});
