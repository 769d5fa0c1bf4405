import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { earlierSessionSlot, openConversation } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import permissions from '@troupejs/permissions';
import sessions from '@troupejs/sessions';
import subagents from '@troupejs/subagents';
import { call, createHarness, record, testAgent } from '@troupejs/testing';
import files from '@troupejs/tools-files';

const plugins = [sessions, permissions, subagents, files];
const read = (path: string) => ({ name: 'read', input: { path } });
const write = call('write', { path: 'made.txt', content: 'x' });

/** Runs one message and ends the runtime, as a process would. */
async function saved(options = {}, request = {}) {
  const script = [{ calls: [read('a.txt'), read('b.txt')] }, 'Réad both.'];
  const harness = createHarness({ plugins, files: { 'a.txt': 'alpha', 'b.txt': 'beta' }, script, ...options });
  await harness.run(request);
  await harness.runtime.close();
  const folder = harness.workspace.path('~/.local/state/troupe/sessions');
  const path = join(folder, readdirSync(folder)[0], `${harness.conversation.id}.jsonl`);

  const resume = async (later = {}, given = {}) => {
    const next = createHarness({ plugins, workspace: harness.workspace, ...options, script: ['Again.'], ...later });
    const opened = await openConversation(next.runtime, { resume: true, ...given });
    const outcome = await record(opened.conversation, { ...opened.options, prompt: 'More.' });
    await next.runtime.close();
    return { ...opened, ...outcome, requests: next.requests };
  };
  return { ...harness, path, resume };
}

function expectValid(messages) {
  expect(messages[0].role).toBe('user');
  const expected = messages
    .filter(({ role }) => role !== 'tool')
    .flatMap(({ role, content }) => [role, ...content.filter(({ type }) => type === 'tool-call').map(({ id }) => id)]);
  expect(messages.map(({ role, callId }) => callId ?? role)).toEqual(expected);
}

test('a resumed conversation has the same history, in a private file with a version', async () => {
  const { conversation, path, resume } = await saved();
  const { requests, receipt, warnings } = await resume();
  expect(requests[0].messages.slice(0, -1)).toEqual(JSON.parse(JSON.stringify(conversation.messages)));
  expect([receipt.session, warnings, statSync(path).mode & 0o777]).toEqual([conversation.id, [], 0o600]);
  expect(JSON.parse(readFileSync(path, 'utf8').split('\n')[0])).toMatchObject({ type: 'session', version: 1 });
});

describe('with no flags, resuming', () => {
  const agents = [testAgent('writer'), testAgent('reader', { tools: { base: 'none', rules: [] } })];

  test('restores the agent and the model', async () => {
    const { resume } = await saved({ agents }, { agent: 'reader', model: 'scripted/b' });
    const { receipt } = await resume({ script: [write, 'Done.'] });
    expect(receipt).toMatchObject({ agent: 'test:reader', model: 'scripted/b', denials: [{ by: 'agent' }] });
  });

  test('keeps the model when the configured one has changed', async () => {
    const { resume } = await saved();
    expect((await resume({ settings: { model: 'scripted/new' } })).receipt.model).toBe('scripted/model');
  });

  test('fails when the agent is gone', async () => {
    const { resume } = await saved({ agents }, { agent: 'reader' });
    await expect(resume({ agents: [agents[0]] })).rejects.toThrow('agent "test:reader" not found');
  });

  test.each([
    [{ mode: 'read-only' }, 'policy', 0],
    [{ mode: 'full-access', deny: ['write'] }, 'policy', 1],
    [{ mode: 'full-access' }, 'unattended', 1],
    [{ allow: ['write'] }, 'unattended', 1],
  ])('keeps what %j restricts, and nothing that it grants', async (granted, by, warningCount) => {
    const { resume } = await saved({}, { permissions: granted });
    const { receipt, warnings } = await resume({ script: [write, 'Done.'] });
    expect([receipt.denials[0].by, warnings.length]).toEqual([by, warningCount]);
  });

  test('counts what children spent against the budget, and can continue them', async () => {
    const delegate = (input) => call('delegate', { prompt: 'Task.', name: 'ann', ...input });
    const script = {
      writer: [{ ...delegate({ agent: 'reader' }), costUsd: 0.01 }, 'Done.'],
      reader: [{ text: 'First.', costUsd: 0.06 }],
    };
    const { resume } = await saved({ agents, script }, { limits: { maxCostUsd: 0.1 } });
    const { requests, receipt, conversation } = await resume({
      script: { writer: [delegate({})], reader: [{ text: 'Second.', costUsd: 0.04 }] },
    });
    expect(conversation.services.get(earlierSessionSlot).costUsd).toBeCloseTo(0.07);
    expect(requests[1].messages.map(textOf)).toEqual(['Task.', 'First.', 'Task.']);
    expect(receipt).toMatchObject({ status: 'limit', reason: expect.stringContaining('cost limit') });
  });
});

test('a child whose definition has given way to a namesake is not continued', async () => {
  const delegate = (input) => call('delegate', { prompt: 'Task.', name: 'ann', ...input });
  const script = { top: [delegate({ agent: 'child' }), 'Done.'], child: ['First.'] };
  const { resume } = await saved({ agents: [testAgent('top'), testAgent('child')], script });
  const agents = [testAgent('top'), testAgent('child', { source: { format: 'test', scope: 'builtin' } })];
  const { results } = await resume({ agents, script: { top: [delegate({}), 'Done.'] } });
  expect(results).toMatchObject([{ isError: true, text: expect.stringContaining('which "ann" ran as, is gone') }]);
});

describe('damage', () => {
  test('a file cut at any byte of its last records resumes, saves and resumes again', async () => {
    const { path, resume } = await saved({
      script: [{ calls: [read('é.txt')] }],
      agents: [testAgent('a', { maxTurns: 1 })],
      files: { 'é.txt': 'é' },
    });
    const whole = readFileSync(path);
    for (let length = whole.indexOf('{"type":"call"') - 2; length < whole.indexOf('{"type":"end"') + 2; length++) {
      writeFileSync(path, whole.subarray(0, length));
      const [first, second] = [await resume(), await resume()];
      expectValid(second.requests[0].messages);
      expect(second.requests[0].messages.slice(0, -2)).toEqual(JSON.parse(JSON.stringify(first.requests[0].messages)));
      expect([first.warnings.length, second.warnings]).toEqual([
        [whole[length - 1], whole[length]].includes(0x0a) ? 0 : 1,
        [],
      ]);
    }
  });

  test('any one damaged line is reported, and the others are kept', async () => {
    const { path, resume } = await saved();
    const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
    for (const [index, line] of lines.slice(0, -1).entries()) {
      writeFileSync(path, `${lines.with(index, line.slice(9)).join('\n')}\n`);
      const { warnings, requests } = await resume({}, { agent: 'agent' });
      expect(warnings[0]).toContain(`Line ${index + 1} of`);
      expectValid(requests[0].messages);
      const kept = ['alpha', 'beta', 'Réad both'].filter((words) => !line.includes(words));
      expect(kept.filter((words) => !JSON.stringify(requests[0].messages).includes(words))).toEqual([]);
    }
  });

  test('when the record of its limits is lost, it does not resume without them', async () => {
    const { path, resume } = await saved();
    writeFileSync(path, readFileSync(path, 'utf8').replace('"type":"run"', '"type":"r'));
    await expect(resume()).rejects.toThrow('under which limits, is lost');
  });

  test('a newer format is refused and left as it is', async () => {
    const { path, resume } = await saved();
    const newer = readFileSync(path, 'utf8').replace('"version":1', '"version":2').trimEnd();
    writeFileSync(path, newer);
    await expect(resume()).rejects.toThrow('format version 2');
    expect(readFileSync(path, 'utf8')).toBe(newer);
  });
});

test.each([
  ['../x', 'is not a session id'],
  ['absent', 'has no session'],
])('the id %j is refused', async (id, message) => {
  await expect((await saved()).resume({}, { resume: id })).rejects.toThrow(message);
});

test('a step that cannot be saved does not take effect', async () => {
  const harness = createHarness({
    plugins,
    files: { '~/.local/state/troupe/sessions': 'a file' },
    script: [write, 'Done.'],
  });
  const { receipt } = await harness.run({ permissions: { mode: 'full-access' } });
  expect([receipt.status, receipt.reason, harness.requests]).toEqual([
    'failed',
    expect.stringContaining('Cannot save the session'),
    [],
  ]);
});

test('a key that the user types is not saved', async () => {
  const key = 'sk-made-up-0123456789';
  const { path } = await saved({ env: { OPENAI_API_KEY: key } }, { prompt: `${'word '.repeat(17)}${key}` });
  expect(readFileSync(path, 'utf8')).not.toContain('sk-made-up');
});
