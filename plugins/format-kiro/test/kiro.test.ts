import { expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import kiro from '../src/index.ts';

const open = (fields, options = {}, files = {}) =>
  openProject(kiro, { '.kiro/agents/it.json': { name: 'it', prompt: 'Do the job.', ...fields }, ...files }, options);
const outcome = async (project, tool, input) => (await project.attempt('it', tool, input, {})).outcome;

test.each([
  [['read'], ['read']],
  [
    ['fs_read', 'execute_bash'],
    ['read', 'execute'],
  ],
  [[], []],
])('with the tools %j an agent can %j', async (tools, can) => {
  const { runtime } = await open({ tools });
  const found = await runtime.inspect({ agent: 'it' }, async (run) => run.tools.flatMap((tool) => tool.can));
  expect(new Set(found)).toEqual(new Set(can));
});

test('allowedTools approves only in a trusted project, and grants nothing', async () => {
  const fields = { tools: ['shell'], allowedTools: ['shell', 'write'] };
  const attempt = async (trusted) => outcome(await open(fields, { trusted }), 'shell', { command: 'make' });
  expect([await attempt(false), await attempt(true)]).toEqual(['asked', 'ran']);
  expect((await open(fields, { trusted: true })).tools('it')).not.toContain('write');
});

test('the commands of toolsSettings are whole regular expressions, and a denial wins', async () => {
  const toolsSettings = { shell: { allowedCommands: ['make .*'], deniedCommands: ['make (clean|deploy)'] } };
  const project = await open({ tools: ['shell'], toolsSettings }, { trusted: true });
  const found = [];
  for (const command of ['make test', 'remake test', 'make deploy', 'make test && make clean'])
    found.push(await outcome(project, 'shell', { command }));
  expect(found).toEqual(['ran', 'asked', 'refused', 'refused']);
});

test('a prompt in a file, resources and steering reach the model', async () => {
  const files = {
    '.kiro/agents/it.txt': 'First part.',
    'notes.md': 'Second part.',
    '.kiro/steering/a.md': markdown('inclusion: always', 'Third part.'),
  };
  const project = await open({ prompt: 'file://./it.txt', resources: ['file://notes.md'] }, {}, files);
  await project.run({ agent: 'it' });
  expect(project.requests[0].system.match(/(First|Second|Third) part/g).toSorted()).toEqual([
    'First part',
    'Second part',
    'Third part',
  ]);
});

test('a guard refuses a call, and without trust the agent does not start', async () => {
  const fields = {
    tools: ['shell'],
    allowedTools: ['shell'],
    hooks: { preToolUse: [{ matcher: 'execute_bash', command: 'exit 2' }] },
  };
  expect(await outcome(await open(fields, { trusted: true }), 'shell', { command: 'make' })).toBe('refused');
  await expect((await open(fields)).run({ agent: 'it' })).rejects.toThrow('troupe trust');
});

test('a limit that Troupe cannot enforce rejects the agent', async () => {
  expect((await open({ permissions: { rules: [] } })).statuses).toEqual(['kiro:it project rejected']);
});
