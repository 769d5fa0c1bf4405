import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import context from '@troupejs/context';
import { chosenModeSlot } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import permissions from '@troupejs/permissions';
import subagents from '@troupejs/subagents';
import { call, createHarness, record, testAgent } from '@troupejs/testing';
import files from '@troupejs/tools-files';

const look = call('list', {});
const harness = (options) => createHarness({ plugins: [context, permissions, files, subagents], ...options });
const notes = ({ messages }) => messages.filter(({ meta }) => meta?.situation).map(textOf);

test('the branch and what is uncommitted are told once, less what is denied, and no setting runs a program', async () => {
  const { run, workspace, requests } = harness({ files: { 'a.txt': '', '.env': '' }, script: ['One.', 'Two.'] });
  const env = { PATH: process.env.PATH, HOME: workspace.home };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: workspace.cwd, env });
  git('init', '-q');
  git('checkout', '-qb', 'mend-the-sum');
  git('config', 'core.fsmonitor', 'touch ran');
  await run({ permissions: { deny: ['read(.env)'] } });
  await run();
  expect(notes(requests[1])).toEqual([
    expect.stringContaining('mend-the-sum, with 2 uncommitted changes.\n?? a.txt\nYour'),
  ]);
  expect(requests[1].system).not.toContain('mend-the-sum');
  expect(workspace.exists('ran')).toBe(false);
});

test('a change of mode is told in a new message, in mid-run too, and what was sent before stays as it was', async () => {
  let mode = 'full-access';
  const { runtime, requests } = harness({ script: [{ calls: [...look.calls, ...look.calls] }, look, 'One.', 'Two.'] });
  const conversation = runtime.open({ provide: [(host) => host.add(chosenModeSlot, () => () => mode)] });
  await record(conversation, { onEvent: ({ type }) => type === 'tool-start' && (mode = 'read-only') });
  mode = 'ask';
  await record(conversation);
  const modes = requests.map((request) =>
    notes(request)
      .map((note) => /mode is ([\w -]+):/.exec(note)?.[1])
      .join(),
  );
  expect(modes).toEqual([
    'full-access',
    'full-access,now read-only',
    'full-access,now read-only',
    'full-access,now read-only,now ask',
  ]);
  for (const [index, { system, messages }] of requests.slice(0, -1).entries()) {
    expect([requests[index + 1].system, requests[index + 1].messages.slice(0, messages.length)]).toEqual([
      system,
      messages,
    ]);
  }
});

test.each([
  ["the tree's", {}, { maxTurns: 5 }, 'The limit of 5 turns ran out'],
  ["the agent's own", { maxTurns: 5 }, {}, 'its limit of 5 turns'],
])('at %s limit of turns, a run is warned, and then sums up with tools off', async (_, own, limits, reason) => {
  const script = [...Array(5).fill(look), { text: 'Half is done.', ...call('write', { path: 'a', content: '' }) }];
  const { run, requests, workspace } = harness({ agents: [testAgent('a', own)], script });
  const { receipt } = await run({ limits, permissions: { mode: 'auto' } });
  expect(receipt).toMatchObject({ status: 'limit', text: 'Half is done.', reason: expect.stringContaining(reason) });
  expect(requests.map(({ textOnly }) => textOnly)).toEqual([false, false, false, false, false, true]);
  expect(notes(requests[4]).at(-1)).toContain('with 1 turn left');
  expect(workspace.exists('a')).toBe(false);
});

test('when a subagent takes the last turn, the agent at the top sums up', async () => {
  const { run, requests } = harness({
    agents: [testAgent('top'), testAgent('child')],
    script: {
      top: [call('delegate', { agent: 'child', prompt: 'Go.' }), 'It got halfway.'],
      child: Array(9).fill(look),
    },
  });
  const { receipt } = await run({ limits: { maxTurns: 3 } });
  expect(receipt).toMatchObject({ status: 'limit', text: 'It got halfway.', children: [{ status: 'limit' }] });
  expect(requests).toHaveLength(4);
});

test('low money is told, and with none left there is no summary', async () => {
  const { run, requests } = harness({ script: [{ ...look, costUsd: 0.9 }, { ...look, costUsd: 0.2 }, 'Summary.'] });
  const { receipt } = await run({ limits: { maxTurns: 2, maxCostUsd: 1 } });
  expect([receipt.status, requests.length]).toEqual(['limit', 2]);
  expect(notes(requests[1]).at(-1)).toContain('with $0.10 left');
});

test('with nobody to ask, the model is told what the user has allowed in advance', async () => {
  const { run, requests } = harness({});
  await run({ permissions: { allow: ['write(src/**)', 'shell(npm test *)'], deny: ['read(.env)'] } });
  expect(notes(requests[0])).toEqual([
    expect.stringContaining('\nThe user allows: write(src/**), shell(npm test *).\n'),
  ]);
});
