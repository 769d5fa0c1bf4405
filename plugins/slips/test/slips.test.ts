import { describe, expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import compatible from '@troupejs/provider-compatible';
import slips from '@troupejs/slips';
import { allowEverything, call, chatWire, createHarness, startModelServer, testPlugin } from '@troupejs/testing';

const parameters = {
  type: 'object',
  properties: {
    file_path: { type: 'string' },
    limit: { type: 'integer' },
    deep: { type: 'boolean' },
    mode: { enum: ['text', 'count'] },
    edits: { type: 'array', items: { type: 'object', properties: { line: { type: 'number' } } } },
  },
  required: ['file_path'],
};

function start(script, { answer = () => 'Ran.', plugins = [], ...options } = {}) {
  const inputs = [];
  const look = {
    name: 'look_at',
    description: 'Looks.',
    parameters,
    can: [],
    run: (input) => answer(inputs.push(input)),
  };
  const tools = testPlugin('tools', (host) => host.add(slots.tool, () => look));
  return { ...createHarness({ plugins: [slips, tools, allowEverything, ...plugins], script, ...options }), inputs };
}

const A = { file_path: 'a' };
const JSON_CALL = '{"name": "look_at", "arguments": {"file_path": "a"}}';

describe('a call with one reading is repaired', () => {
  test.each([
    [call('LookAt', A), A],
    [call('functions.look_at', A), A],
    [
      call('look_at', { filePath: 'a', limit: '2', deep: 'True', mode: 'COUNT' }),
      { ...A, limit: 2, deep: true, mode: 'count' },
    ],
    [call('look_at', { file_path: 7, limit: null }), { file_path: '7' }],
    [call('look_at', { file_path: '12', edits: '[{"line": "3"}]' }), { file_path: '12', edits: [{ line: 3 }] }],
    [call('look_at', { arguments: JSON.stringify(A) }), A],
    [`<tool_call>\n${JSON_CALL}\n</tool_call>`, A],
    [
      '<function=look_at>\n<parameter=file_path>\na\n</parameter>\n<parameter=limit>2</parameter>\n</function>\n</tool_call>',
      { ...A, limit: 2 },
    ],
  ])('%j', async (reply, input) => {
    const { run, inputs } = start([reply, 'Done.']);
    expect([(await run()).receipt.text, inputs]).toEqual(['Done.', [input]]);
  });

  test('before the gates see it', async () => {
    const check = ({ input }) => (input.file_path === 'a' ? { decision: 'deny', reason: 'Not a.' } : undefined);
    const guard = testPlugin('guard', (host) => host.add(slots.gate, () => ({ name: 'guard', check })));
    const { run, inputs } = start([call('LOOK_AT', { FilePath: 'a' }), 'Done.'], { plugins: [guard] });
    expect([(await run()).receipt.denials, inputs]).toEqual([
      [{ tool: 'look_at', by: 'policy', reason: 'Not a.' }],
      [],
    ]);
  });

  test('and gets an id of its own, with arguments that were encoded twice', async () => {
    const called = {
      index: 0,
      id: 'call_0',
      function: { name: 'look_at', arguments: JSON.stringify(JSON.stringify(A)) },
    };
    const turn = { events: [{ choices: [{ delta: { tool_calls: [called] }, finish_reason: 'tool_calls' }] }] };
    const server = await startModelServer(chatWire(), [turn, turn, { text: 'Done.' }], { key: null });
    const settings = { model: 'ollama/small-one', providers: { ollama: { baseUrl: server.url } } };
    const { run, inputs, conversation } = start([], { plugins: [compatible], settings });
    await run();
    expect([inputs, new Set(conversation.messages.flatMap(({ callId }) => callId ?? [])).size]).toEqual([[A, A], 2]);
  });
});

test.each([[{ ...A, limit: 'two' }], [{ ...A, limit: '2.5' }], [{ filePath: 'a', FILE_PATH: 'b' }], [{ path: 'a' }]])(
  '%j has none, so the model is told what to send',
  async (input) => {
    const { run, inputs } = start([call('look_at', input), 'Done.']);
    expect((await run()).results[0].text).toContain(
      '{"file_path": string, "limit"?: integer, "deep"?: boolean, "mode"?: "text" | "count"',
    );
    expect(inputs).toEqual([]);
  },
);

describe('a call in the text', () => {
  test.each([
    `Let me look.\n<tool_call>${JSON_CALL}</tool_call>`,
    JSON_CALL,
    `\`\`\`json\n${JSON_CALL}\n\`\`\``,
    `I will look now: ${JSON_CALL}`,
    '<tool_call>{"name": ',
  ])('that is in doubt is asked for again: %j', async (text) => {
    const { run, inputs } = start([text, 'Done.']);
    expect([(await run()).receipt.text, inputs]).toEqual(['Done.', []]);
  });

  test('that is quoted is the answer', async () => {
    const text = `Qwen writes this:\n\`\`\`\n<tool_call>${JSON_CALL}</tool_call>\n\`\`\``;
    const { run, inputs } = start([text]);
    expect([(await run()).receipt, inputs]).toMatchObject([{ status: 'done', text }, []]);
  });

  test.each([
    ['It prints <tool_call> first.', 'done'],
    [JSON_CALL, 'failed'],
  ])('that keeps coming, as %j, ends the run as %s', async (text, status) => {
    expect((await start([text, text, text]).run()).receipt.status).toBe(status);
  });
});

test.each([
  [['', 'At last.'], 'done'],
  [['', ' \n', ''], 'failed'],
  [[call('look_at', A), '', '', ''], 'done'],
  [[call('no_such_tool', A), '', '', ''], 'failed'],
])('the replies %j end as %s', async (script, status) => {
  const { run, requests } = start(script);
  expect([(await run()).receipt.status, requests.length]).toEqual([status, script.length]);
});

describe('repeating', () => {
  const times = (count, ...turns) => [...Array.from({ length: count }, () => turns).flat(), 'Done.'];
  const [a, b] = [call('look_at', A), call('look_at', { file_path: 'b' })];

  test('one call gets a warning, and then ends the run', async () => {
    const { receipt, results, notices } = await start(times(20, a)).run();
    expect([receipt.status, results.length, notices.length]).toEqual(['limit', 8, 1]);
    expect(results[3].text).toMatch(/^Ran\.\nYou have made this call 4 times/);
  });

  test.each([
    ['a cycle of calls', times(20, a, b), undefined, 'limit'],
    ['a call that is refused', times(20, call('absent')), undefined, 'limit'],
    ['a call whose result changes', times(20, a), (count) => `Step ${count}.`, 'done'],
    ['a wait for a job', times(20, a), () => ({ content: [], isWaiting: true }), 'done'],
    ['a call within one turn', times(1, { calls: Array(20).fill(a.calls[0]) }), undefined, 'done'],
  ])('%s', async (_, script, answer, status) =>
    expect((await start(script, { answer }).run()).receipt.status).toBe(status),
  );
});
