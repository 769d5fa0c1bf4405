import fc from 'fast-check';
import { createProviderHarness } from '@troupejs/testing';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const image = { type: 'image', mediaType: 'image/png', data: PIXEL };
const tool = (name, run) => ({ name, description: name, parameters: { type: 'object' }, can: [], run });
const tools = [tool('look', () => ({ content: [image] })), tool('fail', () => Promise.reject(new Error('No.')))];

const words = fc.constantFrom('Plain.', ' padded ', 'é "quoted" \\ 🙂\n');
const call = fc.record({ name: fc.constantFrom('note', 'look', 'fail'), input: fc.record({ text: words }) });
const calls = fc.array(call, { minLength: 1, maxLength: 3 });
const answer = fc.record({ reasoning: words, text: words }, { requiredKeys: ['text'] });
const step = fc.record({ reasoning: words, text: words, calls }, { requiredKeys: ['calls'] });
const exchange = fc.record({
  prompt: fc.oneof(words, fc.constant([{ type: 'text', text: 'See:' }, image])),
  steps: fc.array(step, { maxLength: 3 }),
  answer,
});

/** What a user and a model say to each other, with images, failures, reasoning and parallel calls. */
export const exchanges = fc.array(exchange, { minLength: 1, maxLength: 3 });

/** Plays them through a provider, and gives all that the service and the user saw. */
export async function play(example, played, { effort, ...options } = {}) {
  const turns = played.flatMap((each) => [...each.steps, each.answer]);
  const { run, server, conversation } = await createProviderHarness(example, turns, { tools, ...options });
  const receipts = [];
  for (const { prompt } of played) {
    const { status, text, usage, costUsd } = (await run({ prompt, effort })).receipt;
    receipts.push({ status, text, usage, costUsd });
  }
  const { requests, refusals } = server;
  return {
    usedSdk: [...new Set(requests.map(({ headers }) => /ai-sdk/.test(headers['user-agent'])))],
    seen: { receipts, refusals, bodies: requests.map(({ body }) => body), history: conversation.messages },
  };
}
