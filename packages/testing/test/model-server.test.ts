import { expect, test } from '@jest/globals';
import { chatWire, geminiWire, messagesWire, responsesWire, startModelServer } from '@troupejs/testing';

const PATHS = new Map([
  [chatWire, '/chat/completions'],
  [messagesWire, '/v1/messages'],
  [responsesWire, '/responses'],
  [geminiWire, '/v1beta/models/m:streamGenerateContent?alt=sse'],
]);
const said = (text) => ({ role: 'user', content: [{ type: 'text', text }] });
const claude = (...messages) => ({ model: 'm', max_tokens: 9, messages });
const gpt = (...input) => ({ model: 'm', store: false, input });

test.each([
  ['Invalid tool name', chatWire, { messages: [], tools: [{ function: { name: 'a.b' } }] }],
  ['have the results', chatWire, { messages: [{ role: 'tool', content: '', tool_call_id: 'x' }] }],
  ['not from this server', chatWire, { messages: [{ role: 'assistant', reasoning_content: 'Hm.' }] }],
  ['must not be blank', messagesWire, claude(said(' '))],
  ['lone surrogate', messagesWire, claude(said('\ud83c'))],
  [
    'Invalid `signature`',
    messagesWire,
    claude({ role: 'assistant', content: [{ type: 'thinking', thinking: '', signature: 'x' }] }, said('Hi')),
  ],
  ['could not be verified', responsesWire, gpt({ type: 'reasoning', id: 'rs_1' })],
  ['have the results', responsesWire, gpt({ type: 'function_call', call_id: 'x' })],
  [
    'missing a thought_signature',
    geminiWire,
    { contents: [{ role: 'model', parts: [{ functionCall: { name: 'a' } }] }] },
  ],
])('a mock service refuses what the real one would: %s', async (reason, wire, body) => {
  const { url, refusals } = await startModelServer(wire(), [{ text: 'Hi.' }], { key: null });
  const headers = { 'anthropic-version': '2023-06-01' };
  const { status } = await fetch(url + PATHS.get(wire), { method: 'POST', headers, body: JSON.stringify(body) });
  expect([status, refusals]).toEqual([400, [expect.stringContaining(reason)]]);
});
