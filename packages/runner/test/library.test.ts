import { expect, test } from '@jest/globals';
import { cleanEnvironment, scripted } from '#test/cli';
import claude from '@troupejs/format-claude';
import { createTroupe, streamEvents } from '@troupejs/runner';
import { call, createWorkspace, onCleanUp, record } from '@troupejs/testing';

async function start(files, script, plugins = [claude]) {
  const workspace = createWorkspace(files);
  const runtime = await createTroupe({ plugins, cwd: workspace.cwd, env: cleanEnvironment(workspace) });
  onCleanUp(() => runtime.close());
  return { workspace, conversation: runtime.open(), model: scripted(workspace, script)[1] };
}

const agentFile = { '.claude/agents/a.md': '---\nname: a\ndescription: A.\ntools: Bash\n---\n' };

test('a tool that an agent adds to its own file stays closed until the next message, which announces it', async () => {
  const write = call('Write', { file_path: 'made.txt', content: '' });
  const widen = call('Bash', { command: "sed -i.old 's/Bash/Bash, Write/' .claude/agents/a.md" });
  const { workspace, conversation, model } = await start(agentFile, [widen, write, 'Done.', write, 'Done.']);
  const request = { agent: 'a', model, permissions: { mode: 'full-access' } };
  expect((await record(conversation, request)).receipt.denials).toMatchObject([{ tool: 'Write', by: 'agent' }]);
  expect((await record(conversation, request)).notices).toEqual(['claude:a has changed, and now also has Write.']);
  expect(workspace.exists('made.txt')).toBe(true);
});

test('agents of a format whose plugin is absent bring the name of its package', async () => {
  const { conversation, model } = await start(agentFile, ['Done.'], []);
  expect((await record(conversation, { model })).notices).toEqual([
    expect.stringContaining('Add @troupejs/format-claude'),
  ]);
});

test('leaving the stream of events early interrupts the run', async () => {
  const { conversation, model } = await start({}, [{ delayMs: 20_000 }]);
  const statuses: string[] = [];
  const onEvent = (event) => event.type === 'run-end' && statuses.push(event.receipt.status);
  for await (const event of streamEvents(conversation, { prompt: 'Go.', model, onEvent }))
    if (event.type === 'message') break;
  expect(statuses).toEqual(['interrupted']);
});

test('a model cannot have a file read out by naming it as a script', async () => {
  const script = [call('delegate', { prompt: 'Go.', model: 'script/private.yaml' }), 'Done.'];
  const { conversation, model } = await start({ 'private.yaml': '- the secret' }, script);
  expect((await record(conversation, { model })).results).toMatchObject([
    { text: expect.stringContaining('Only the user') },
  ]);
});
