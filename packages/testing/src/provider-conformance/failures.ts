import assert from 'node:assert/strict';
import { ModelError } from '@troupejs/core';
import { listen, MOCK_KEY, type MockReply } from '../model-server/index.ts';
import type { ProviderCheck } from './harness.ts';

const CALL = { calls: [{ name: 'note', input: { text: 'Half of this arrives.' } }] };
const DONE = { text: 'Done.' };

function neverRunsAnUnfinishedTurn(fault: MockReply['fault']): ProviderCheck {
  return async (start) => {
    const { run, notes } = await start([{ ...CALL, fault }], { limits: { retries: 0 } });
    const { receipt } = await run();
    assert.deepEqual([receipt.status, notes.length], ['failed', 0]);
    assert.match(receipt.reason ?? '', /Gave up/, 'It must be a failure that is worth retrying.');
  };
}

function timesOut(fault: MockReply['fault']): ProviderCheck {
  return async (start) => {
    const { run } = await start([{ text: 'One', fault }], { limits: { idleTimeoutSeconds: 0.15, retries: 0 } });
    assert.match((await run()).receipt.reason ?? '', /sent nothing for 0\.15 s.*idleTimeoutSeconds/);
  };
}

export const FAILURE_CHECKS: Readonly<Record<string, ProviderCheck>> = {
  'runs no call from a stream that ends early': neverRunsAnUnfinishedTurn('cut'),
  'runs no call when the connection drops': neverRunsAnUnfinishedTurn('reset'),
  'runs no call when an error arrives in the stream': neverRunsAnUnfinishedTurn('error'),
  'gives up on a stream that stalls': timesOut('stall'),
  'gives up on a stream that sends only keep-alives': timesOut('keep-alive'),

  async 'retries a cut turn, and keeps nothing of it'(start) {
    const { run, notes, server, conversation } = await start([{ text: 'Lost', ...CALL, fault: 'cut' }, CALL, DONE]);
    assert.deepEqual([(await run()).receipt.status, notes.length, server.requests.length], ['done', 1, 3]);
    assert.doesNotMatch(JSON.stringify(conversation.messages), /Lost/);
  },

  async 'stops at once when it is cancelled'(start) {
    const { run } = await start([{ text: 'One', fault: 'stall' }]);
    const cancel = new AbortController();
    const { receipt } = await run({ signal: cancel.signal, onEvent: ({ type }) => type === 'delta' && cancel.abort() });
    assert.equal(receipt.status, 'interrupted');
  },

  async 'waits as long as a rate limit asks, and has no retries of its own'(start) {
    const { run, server } = await start(['rate-limit'], { limits: { retries: 2 } });
    const delays = (await run()).events.flatMap((event) => (event.type === 'retry' ? event.delayMs : []));
    assert.deepEqual([[...delays], server.requests.length], [[10, 10], 3]);
  },

  async 'does not retry when the quota is spent'(start) {
    const { run, server } = await start(['quota']);
    assert.match((await run()).receipt.reason ?? '', /quota or credit/);
    assert.equal(server.requests.length, 1);
  },

  async 'reports a prompt that is too long as an overflow'(start) {
    const { run, server } = await start(['overflow']);
    let thrown: Promise<unknown> | undefined;
    await run({
      onEvent({ type }, source) {
        const messages = [{ role: 'user', content: [{ type: 'text', text: 'Long.' }] }] as const;
        if (type === 'run-start')
          thrown = source.ask({ purpose: 'test', system: '', messages }).catch((error: unknown) => error);
      },
    });
    const error = await thrown;
    assert.equal(ModelError.is(error) && error.kind, 'overflow');
    assert.equal(server.requests.length, 2);
  },

  async 'names the variable of a wrong key, and never the key'(start) {
    const { run, server } = await start([DONE], { env: { MOCK_KEY: 'a-wrong-made-up-key' } });
    const { receipt, events } = await run();
    assert.match(receipt.reason ?? '', /Check the key in MOCK_KEY/);
    assert.doesNotMatch(JSON.stringify([receipt, events]), /a-wrong-made-up-key/);
    assert.equal(server.requests.length, 1);
  },

  async 'sends nothing without its key'(start) {
    const { run, server } = await start([DONE], { env: { MOCK_KEY: ' ' } });
    await assert.rejects(run(), /Set MOCK_KEY/);
    assert.equal(server.requests.length, 0);
  },

  async 'says what to check for an unknown model'(start) {
    const { run } = await start(['unknown-model']);
    assert.match((await run()).receipt.reason ?? '', /Check the model id/);
  },

  async 'takes its key to no other origin'(start) {
    const seen: unknown[] = [];
    const location = await listen(({ headers }, response) => response.end(String(seen.push(headers))));
    const { run, server } = await start([{ status: 307, headers: { location } }]);
    assert.match((await run()).receipt.reason ?? '', /redirect/);
    assert.deepEqual(seen, []);
    assert.ok(!server.requests[0]?.path.includes(MOCK_KEY), 'The key is in the URL.');
  },
};
