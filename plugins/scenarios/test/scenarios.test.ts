import { expect, test } from '@jest/globals';
import { scripted } from '#test/cli';
import { call, createWorkspace } from '@troupejs/testing';
import { claudeAgent, command } from '#test/command';

const base = {
  agent: 'writer',
  prompt: 'Go.',
  files: { 'a.txt': 'one\ntwo\n' },
  permissions: { mode: 'full-access' },
  replies: [call('Write', { file_path: 'b.txt', content: 'new\n' }), 'Written.'],
};

async function run(scenario, ...args: string[]) {
  const workspace = createWorkspace({
    ...claudeAgent('writer', 'model: some-vendors-model\ntools: Read, Write, Bash'),
    '.claude/agents/it.scenario.yaml': { ...base, ...scenario },
  });
  return { ...(await command(workspace, ['agent', 'test', ...args])), workspace };
}

test('a scenario runs in a copy, whatever model its agent names', async () => {
  const files = { 'b.txt': 'new\n', 'a.txt': { unchanged: true }, 'c.txt': null };
  const { code, stdout, workspace } = await run({
    expect: { answer: 'Written', delegated: [], calls: { writer: ['Write'] }, files },
  });
  expect([code, stdout, workspace.exists('b.txt')]).toEqual([
    0,
    '✓ it .claude/agents/it.scenario.yaml\n1 scenario, 0 failed.\n',
    false,
  ]);
});

test.each([
  ['status: expected limit, got done', { expect: { status: 'limit' } }],
  ['calls of writer, number 1: expected "Read", got {"name":"Write"', { expect: { calls: { writer: ['Read'] } } }],
  [
    'calls of writer, number 1: expected {"name":"Write","input":{"file_path":"c.txt"}}',
    { expect: { calls: { writer: [{ name: 'Write', input: { file_path: 'c.txt' } }] } } },
  ],
  ['refused for writer, number 1: expected "Write", got nothing', { expect: { refused: { writer: ['Write'] } } }],
  ['Write was refused for claude:writer, which "refused" does not expect', { permissions: { mode: 'read-only' } }],
  ['writter did not run', { expect: { calls: { writter: [] } } }],
  ['delegated, number 1: expected "helper", got nothing', { expect: { delegated: 'helper' } }],
  ['lines of a.txt, number 2: expected "three", got "two"', { expect: { files: { 'a.txt': 'one\nthree\n' } } }],
  ['b.txt: expected no such file', { expect: { files: { 'b.txt': null } } }],
  ['has no reply 1 for claude:writer', { replies: [] }],
  ['Unrecognized key: "expcet"', { expcet: {} }],
  ['"../x" is outside the project', { files: { '../x': '' } }],
  ['agent "absent" not found', { agent: 'absent' }],
])('it fails with: %s', async (difference, scenario) => {
  expect(await run(scenario)).toMatchObject({ code: 1, stdout: expect.stringContaining(difference) });
});

test("a repository's scenario runs a command only with --trust", async () => {
  const outside = createWorkspace();
  const replies = [call('Bash', { command: `touch ${outside.path('marker')}` }), 'Done.'];
  expect([(await run({ replies })).stdout, outside.exists('marker')]).toEqual([
    expect.stringContaining('add --trust'),
    false,
  ]);
  expect([(await run({ replies }, '--trust')).code, outside.exists('marker')]).toEqual([0, true]);
});

test('JUnit output keeps names as text', async () => {
  const { stdout } = await run({ name: '<a> & "b"\uffff', expect: { status: 'limit' } }, '-o', 'junit');
  expect(stdout).toMatch(
    /failures="1">\n {2}<testcase name="&#60;a&#62; &#38; &#34;b&#34;\ufffd".*<failure message="status: expected limit/,
  );
});

test("--live uses the real model, and not the scenario's replies", async () => {
  const model = scripted(createWorkspace(), ['From the model.']);
  expect((await run({ expect: { answer: 'From the model.' } }, '--live', ...model)).code).toBe(0);
});

test('a session exports as a scenario that passes, without secrets or paths of this machine', async () => {
  const workspace = createWorkspace({ ...claudeAgent('helper', 'tools: Read'), 'a.txt': 'private text' });
  const delegate = call('delegate', { agent: 'helper', prompt: 'Use ghp_0123456789abcdefghij.' });
  const script = {
    default: [delegate, delegate, 'Done.'],
    helper: [call('Read', { file_path: workspace.path('a.txt') }), 'Read.'],
    'helper#2': [call('Write', { file_path: 'b.txt', content: '' }), 'Refused.'],
  };
  await command(workspace, ['run', ...scripted(workspace, script), 'Go.']);
  const { stdout } = await command(workspace, ['session', 'export', '--format', 'scenario']);
  expect([stdout.match(/ghp_|private text/), stdout.includes(workspace.root), stdout]).toEqual([
    null,
    false,
    expect.stringContaining('- Write'),
  ]);
  workspace.write({ '.troupe/saved.scenario.yaml': stdout });
  expect(await command(workspace, ['agent', 'test'])).toMatchObject({ code: 0 });
});
