import { expect, test } from '@jest/globals';
import { openConversation } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { call, createWorkspace, record, testAgent } from '@troupejs/testing';
import { commitAll } from '#test/git';
import { appears, commands, delegate, PAUSE, shell, stage, STORE } from './support.ts';

test('a run that only reads leaves no store, whether it uses tools or commands', async () => {
  const script = [call('read', { path: 'a' }), ...commands('ls -l && cat a | wc -l')];
  const { run, workspace, session } = stage({ files: { a: 'a' }, script });
  expect((await run()).results.map(({ isError }) => isError)).toEqual([false, false]);
  expect(workspace.exists(STORE)).toBe(false);
  expect(await session('undo')).toMatchObject({ code: 0, stdout: expect.stringContaining('Nothing to undo') });
});

test("each receipt has its own commands' files, also of one that failed", async () => {
  const script = { agent: [shell('mkdir d; touch d/top; false'), delegate(), 'Done.'], child: commands('touch low') };
  const { receipt } = await stage({ script }).run();
  expect(receipt).toMatchObject({
    filesChanged: ['d/top'],
    commands: [expect.any(String)],
    children: [{ filesChanged: ['low'] }],
  });
});

test('an edit made while an approval waits is not undone', async () => {
  const workspace = createWorkspace();
  const user = { approve: async () => (workspace.write({ mine: '' }), { type: 'once' }) };
  const { run, session, state } = stage({ workspace, user, script: commands('touch made') });
  await run({ permissions: { mode: 'ask' } });
  await session('undo');
  expect(Object.keys(state())).toEqual(['mine']);
});

test('what an interrupted command had done is undone, but not while it runs', async () => {
  const { run, session, state, workspace } = stage({ script: commands(`touch made; ${PAUSE}`) });
  const stopper = new AbortController();
  const running = run({ signal: stopper.signal });
  await appears(workspace.path('../paused'));
  await expect(session('undo')).rejects.toThrow('still at work');
  stopper.abort();
  expect((await running).receipt.filesChanged).toEqual(['made']);
  await session('undo');
  expect(state()).toEqual({});
});

test('two conversations in one folder each take back only their own changes', async () => {
  const workspace = createWorkspace({ both: '1\n\n\n2\n' });
  const slow = stage({ workspace, script: commands(`perl -pi -e s/1/slow/ both; ${PAUSE}; touch slow`) });
  const quick = stage({ workspace, script: commands('perl -pi -e s/2/quick/ both; touch quick') });
  const running = slow.run();
  await appears(workspace.path('../paused'));
  await quick.run();
  workspace.write({ '../go': '' });
  expect((await running).receipt.filesChanged).toEqual(['both', 'slow']);
  await slow.session('undo');
  expect([Object.keys(slow.state()), workspace.read('both')]).toEqual([['both', 'quick'], '1\n\n\nquick\n']);
  await quick.session('undo');
  expect([Object.keys(slow.state()), workspace.read('both')]).toEqual([['both'], '1\n\n\n2\n']);
});

test('children that change one file side by side are undone in the right order', async () => {
  const script = {
    agent: [{ calls: [...delegate().calls, ...delegate().calls] }, 'Done.'],
    'child#1': commands(`echo 1 >> f; ${PAUSE}; echo 3 >> f`),
    'child#2': [shell('until [ -e ../paused ]; do sleep 0.01; done'), shell('echo 2 >> f'), ...commands('touch ../go')],
  };
  const { run, session, workspace } = stage({ files: { f: '0\n' }, script });
  await run();
  expect([(await session('undo')).code, workspace.read('f')]).toEqual([0, '0\n']);
  expect([(await session('redo')).code, workspace.read('f')]).toEqual([0, '0\n1\n2\n3\n']);
});

test("a job's changes are covered while the agent waits for it, and the rest is said", async () => {
  const job = shell('until [ -e ../go ]; do sleep 0.01; done; sleep 0.3; touch late', { background: true });
  const { run, session, workspace, state } = stage({
    script: [job, call('job_output', { id: '1', wait_ms: 9000 }), 'Done.'],
  });
  const onEvent = ({ type, tool }) =>
    type === 'tool-start' && tool === 'job_output' && workspace.write({ '../go': '', mine: '' });
  expect((await run({ onEvent })).receipt.filesChanged).toEqual(['late']);
  expect((await session('undo')).stdout).toContain('A job ran in the background');
  expect(Object.keys(state())).toEqual(['mine']);
});

test("a child's worktree stays, and is named", async () => {
  const { run, session } = stage({
    workspace: commitAll(createWorkspace()),
    agents: [testAgent('apart', { isolation: 'worktree' })],
    script: { agent: [delegate('apart'), 'Done.'], apart: commands('touch made') },
  });
  const { worktree } = (await run()).receipt.children[0];
  expect((await session('undo')).stdout).toContain(`apart worked in ${worktree.path}, outside the workspace.`);
});

test('the model is told once of an undo and of a redo, and so is a fork, which can undo too', async () => {
  const { run, session, requests, runtime, conversation, state } = stage({
    script: [...commands('touch made'), 'A.', 'B.', 'C.'],
  });
  const news = (messages) => messages.filter(({ meta }) => meta?.undo).map(textOf);
  await run({ prompt: 'Make it' });
  await session('undo');
  await run();
  await run();
  expect(news(requests.at(-1).messages)).toEqual([expect.stringMatching(/undid .*"Make it":\n- made\n/)]);

  await session('redo');
  const fork = await openConversation(runtime, { resume: conversation.id, fork: true });
  await record(fork.conversation, fork.options);
  expect(news(fork.conversation.messages)[1]).toContain('brought back');
  await session('undo', fork.conversation.id);
  expect(state()).toEqual({});
});

test('a file that was moved in from where nothing is recorded is not deleted, and one that the agent made there is', async () => {
  const { run, session, workspace } = stage({
    files: { '.gitignore': '.env\ndata/\n', '.env': 'key', 'data/rows': 'rows', '../far': 'far', old: 'old' },
    script: [
      shell('echo made > ../made'),
      ...commands('mv .env env; mv data archive; mv ../far ../made .; mv old new; cp -p env copy'),
    ],
  });
  await new Promise((resolve) => setTimeout(resolve, 50));
  await run();
  expect((await session('undo')).stdout).toContain('Not covered: env (it was moved here');
  expect(['env', 'archive/rows', 'far', 'old'].map(workspace.read)).toEqual(['key', 'rows', 'far', 'old']);
  expect(['made', 'new', 'copy'].filter(workspace.exists)).toEqual([]);
});

test('an undo names an added folder, and does not pass over the message that worked there', async () => {
  const { run, session, workspace } = stage({
    files: { '../more/f': '' },
    script: commands('touch a', 'rm ../more/f'),
  });
  await run();
  await run({ folders: [workspace.path('../more')] });
  expect((await session('undo')).stdout).toContain(`the added folder ${workspace.path('../more')} is not covered`);
  expect(workspace.exists('a')).toBe(true);
});

test('a message that puts everything back has changed nothing', async () => {
  const { run, session, state } = stage({
    files: { f: 'a' },
    script: [...commands('touch made'), shell('echo b > f; touch scratch'), ...commands('printf a > f; rm scratch')],
  });
  await run();
  expect((await run()).receipt.filesChanged).toEqual([]);
  await session('undo');
  expect(Object.keys(state())).toEqual(['f']);
});
