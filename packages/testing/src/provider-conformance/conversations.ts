import assert from 'node:assert/strict';
import type { AssistantPart, Message, Tool } from '@troupejs/core';
import { userMessage } from '@troupejs/kit/text';
import { record, type RunRecord } from '../harness.ts';
import { MOCK_USAGE, type MockCall } from '../model-server/index.ts';
import type { ProviderCheck, ProviderHarness } from './harness.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const DONE = { text: 'Done.' };

const note = (text: string): MockCall => ({ name: 'note', input: { text } });
const lastBody = ({ server }: ProviderHarness): string => JSON.stringify(server.requests.at(-1)?.body);

function toolOf(fields: Partial<Tool>): Tool {
  return {
    name: 'other',
    description: 'A tool.',
    parameters: { type: 'object' },
    can: [],
    run: () => 'Ran.',
    ...fields,
  };
}

function assertAccepted({ server }: ProviderHarness, { receipt }: RunRecord): void {
  assert.deepEqual([...server.refusals], []);
  assert.equal(receipt.status, 'done', receipt.reason);
}

export const CONVERSATION_CHECKS: Readonly<Record<string, ProviderCheck>> = {
  async 'streams reasoning and text, and reports usage'(start) {
    const harness = await start([{ reasoning: 'Hm.', text: 'Hello.' }]);
    const { receipt, events, notices } = await harness.run();
    const deltas = events.flatMap((event) => (event.type === 'delta' ? `${event.kind}: ${event.text}` : []));
    assert.deepEqual(deltas, ['reasoning: Hm.', 'text: Hello.']);
    assert.deepEqual([receipt.text, { ...receipt.usage }, [...notices]], ['Hello.', MOCK_USAGE, []]);
    assert.match(lastBody(harness), /You are agent\./);
  },

  async 'reads a stream that is split anywhere, with comments and unknown events'(start) {
    const harness = await start([{ text: 'Grüße 🎭🎭🎭', fault: 'fragments' }]);
    assert.equal((await harness.run()).receipt.text, 'Grüße 🎭🎭🎭');
  },

  async 'keeps parallel calls apart, and answers them in order'(start) {
    const harness = await start([{ calls: [note('one'), note('two')] }, DONE]);
    const run = await harness.run();
    assertAccepted(harness, run);
    assert.deepEqual([...run.results.map(({ text }) => text), ...run.notices], ['one', 'two']);
  },

  async 'gives the service its own reasoning back, also after a save'(start) {
    const turns = [{ reasoning: 'First.', calls: [note('a'), note('b')] }, { reasoning: '', calls: [note('c')] }, DONE];
    const harness = await start(turns);
    assertAccepted(harness, await harness.run());
    const messages = JSON.parse(JSON.stringify(harness.conversation.messages)) as [];
    assertAccepted(harness, await record(harness.runtime.open({ messages })));
    assert.match(lastBody(harness), /First\./);
    assert.doesNotMatch(lastBody(harness), /skip_thought_signature/);
  },

  async "takes over another provider's conversation, without its reasoning"(start) {
    const harness = await start([DONE]);
    const id = `a|${'long id '.repeat(10)}`;
    const opaque = { other: { anthropic: { signature: 'Private.' }, google: { thoughtSignature: 'Private.' } } };
    const content: AssistantPart[] = [
      { type: 'reasoning', text: 'Private.', opaque },
      { type: 'tool-call', id, ...note('a'), opaque },
    ];
    const messages: Message[] = [
      userMessage('Take a note.'),
      { role: 'assistant', model: 'other/model', content },
      { role: 'tool', callId: id, name: 'note', content: [{ type: 'text', text: 'a' }] },
    ];
    const run = await record(harness.runtime.open({ messages }));
    assertAccepted(harness, run);
    assert.doesNotMatch(lastBody(harness), /Private\./);
    assert.deepEqual([...run.notices], []);
  },

  async 'sends nothing blank or ill-formed'(start) {
    const harness = await start([{ text: ' \n', calls: [note('')] }, { calls: [note('half \ud83c')] }, DONE]);
    assertAccepted(harness, await harness.run({ prompt: 'Half of a pair: \ud83c' }));
  },

  async 'offers tools whose names and schemas the service would refuse'(start) {
    const parameters = { anyOf: [{ properties: { list: { type: 'array' } } }, { properties: { id: { const: 1 } } }] };
    const tools = ['a.b', 'a/b', `${'x'.repeat(89)}1`, `${'x'.repeat(89)}2`].map((name) =>
      toolOf({ name, parameters }),
    );
    const harness = await start([DONE], { tools });
    assertAccepted(harness, await harness.run());
    assert.equal(lastBody(harness).split('"list"').length - 1, tools.length);
  },

  async 'offers a schema of an early draft, and gives the tool its arguments under their own names'(start) {
    const properties = {
      $filter: { type: 'string' },
      at: { type: 'array', items: [{ type: 'number' }, { type: 'string' }] },
      size: { type: 'number', minimum: 0, exclusiveMinimum: true },
    };
    const parameters = { type: 'object', properties, required: ['$filter'] };
    const tools = [toolOf({ parameters, run: (input) => JSON.stringify(input) })];
    const harness = await start([{ calls: [{ name: 'other', input: { _filter: 'new' } }] }, DONE], { tools });
    const run = await harness.run();
    assertAccepted(harness, run);
    assert.equal(run.results[0]?.text, '{"$filter":"new"}');
  },

  async 'sends images from the user and from tools'(start) {
    const image = { type: 'image', mediaType: 'image/png', data: PIXEL } as const;
    const calls = [{ name: 'other', input: {} }, note('after')];
    const harness = await start([{ calls }, DONE], { tools: [toolOf({ run: () => ({ content: [image] }) })] });
    assertAccepted(harness, await harness.run({ prompt: [{ type: 'text', text: 'Look.' }, image] }));
    assert.equal(lastBody(harness).split(PIXEL).length - 1, 2);
  },

  async 'sends only the efforts and sampling settings that the model takes'(start) {
    const harness = await start([DONE], { agent: { sampling: { temperature: 0.2 } } });
    for (const effort of ['none', 'minimal', 'xhigh', 'max', 'unheard-of'])
      assertAccepted(harness, await harness.run({ effort }));
  },

  async 'keeps the tools listed, and forbids them, on a turn for summing up'(start) {
    const harness = await start([DONE], { agent: { maxTurns: 1, summarizeAtLimit: true } });
    await harness.run();
    assert.match(lastBody(harness), /Takes a note\./);
    assert.match(lastBody(harness), /"none"/i);
  },

  async 'does not run a call that the output limit cut short'(start) {
    const harness = await start([{ calls: [note('whole'), note('cut')], stop: 'length' }, DONE]);
    const run = await harness.run();
    assertAccepted(harness, run);
    assert.deepEqual(run.results.map(({ isError }) => isError).join(), 'false,true');
  },

  async 'tells a refusal and a cut answer from a finished one'(start) {
    const harness = await start([
      { text: 'No', stop: 'refusal' },
      { text: 'And so', stop: 'length' },
    ]);
    assert.match((await harness.run()).receipt.reason ?? '', /declined/);
    assert.equal((await harness.run()).receipt.status, 'limit');
  },
};
