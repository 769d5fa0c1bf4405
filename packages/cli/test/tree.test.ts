import { readdirSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { cleanEnvironment, CLI, troupe } from '#test/cli';
import { run } from '#test/run';
import { chatWire, createWorkspace, listen, MOCK_KEY, MOCK_USAGE, startModelServer } from '@troupejs/testing';

const TEAM = {
  '.opencode/agent/top.md': '---\ndescription: Leads.\nmodel: one/model\n---\nYou are the top.',
  '.claude/agents/middle.md':
    '---\nname: middle\ndescription: Passes on.\nmodel: two/model\ntools: Agent(leaf)\n---\nYou are the middle.',
  '.fx/agents/leaf/profile.json': { description: 'Works.', model: 'three/model', tools: [] },
  '.fx/agents/leaf/prompt.md': 'You are the leaf.',
};
const handOver = (name: string, agent: string) => ({
  calls: [{ name, input: { subagent_type: agent, description: 'Go.', prompt: 'Go.' } }],
});
const DONE = { text: 'Done.' };

/** An endpoint whose every reply costs this many cents. */
const pricedAt = (baseUrl: string, cents: number) => ({
  baseUrl,
  apiKeyEnv: 'KEY',
  models: { model: { price: { input: 0, output: (cents * 10_000) / MOCK_USAGE.output } } },
});

test('three agents of three formats each reach their own endpoint, and their cost adds up, also after a resume', async () => {
  const replies = [[handOver('task', 'middle'), DONE, DONE], [handOver('Agent', 'leaf'), DONE], [DONE]];
  const servers = await Promise.all(replies.map((each) => startModelServer(chatWire(), each)));
  const providers = {
    one: pricedAt(servers[0].url, 0.5),
    two: pricedAt(servers[1].url, 1),
    three: pricedAt(servers[2].url, 4),
  };
  const workspace = createWorkspace({ ...TEAM, '~/.config/troupe/config.json': { providers } });
  const json = async (...args: string[]) => (await troupe(workspace, args, { env: { KEY: MOCK_KEY } })).json();

  expect(await json('run', '--agent', 'top', '-o', 'json', 'Go.')).toMatchObject({
    costUsd: 0.07,
    children: [{ costUsd: 0.06, children: [{ costUsd: 0.04 }] }],
  });
  expect(servers.map(({ requests }) => [...new Set(JSON.stringify(requests).match(/(?<=You are the )\w+/g))])).toEqual([
    ['top'],
    ['middle'],
    ['leaf'],
  ]);
  expect(await json('run', '-c', '-o', 'json', 'More.')).toMatchObject({ agent: 'opencode:top', costUsd: 0.005 });
  expect((await json('session', 'show', '--json')).costUsd).toBe(0.075);
});

test("when a child's endpoint always fails, its retries end and its parent hears why", async () => {
  let attempts = 0;
  const broken = await listen((_, response) => {
    attempts++;
    response.writeHead(500, { 'retry-after-ms': '1' }).end('{ "error": { "message": "On fire." } }');
  });
  const top = await startModelServer(chatWire(), [handOver('task', 'middle'), DONE]);
  const providers = { one: pricedAt(top.url, 0), two: pricedAt(broken, 0) };
  const workspace = createWorkspace({ ...TEAM, '~/.config/troupe/config.json': { providers } });
  const receipt = (
    await troupe(workspace, ['run', '--agent', 'top', '-o', 'json', 'Go.'], { env: { KEY: MOCK_KEY } })
  ).json();
  expect([receipt.children[0].status, attempts]).toEqual(['failed', 13]);
  expect(top.requests[1].body.messages.at(-1).content).toMatch(/failed\..*On fire/);
});

test('a write that fails leaves the stored trust as it was', async () => {
  const workspace = createWorkspace({ '.trouperc': 'permissions: { allow: [shell] }' });
  await troupe(workspace, ['trust', '--yes']);
  const folder = workspace.path('~/.local/state/troupe/trust');
  const stored = () => readdirSync(folder).map((name) => workspace.read(`${folder}/${name}`));
  const before = stored();
  workspace.write({ '.trouperc': 'permissions: { allow: [shell, write] }' });
  const noSpace = ['-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, 'trust', '--yes'];
  await expect(run('/bin/sh', noSpace, { cwd: workspace.cwd, env: cleanEnvironment(workspace) })).rejects.toThrow(
    'approve write in advance',
  );
  expect(stored()).toEqual(before);
});
