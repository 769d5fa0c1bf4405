import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { toPrompt } from '../src/ai-sdk/prompt.ts';

const content = fc.subarray([
  { type: 'text', text: 'words' },
  { type: 'image', mediaType: 'image/png', data: 'AAAA' },
]);
const id = fc.constantFrom('one', 'two', 'not:allowed');
const message = fc.oneof(
  fc.record({ role: fc.constant('user'), content }),
  fc.record({ role: fc.constant('tool'), callId: id, name: fc.constant('read'), content }),
  fc.record({
    role: fc.constant('assistant'),
    model: fc.constantFrom('a/model', 'b/model'),
    content: fc.array(
      id.map((each) => ({ type: 'tool-call', id: each, name: 'read', input: {} })),
      { maxLength: 2 },
    ),
  }),
);
const step = fc.record({
  added: fc.array(message, { maxLength: 3 }),
  dropped: fc.constantFrom(0, 0, 0, 1),
  provider: fc.constantFrom('a', 'a', 'a', 'b'),
});

test('a history converts the same way turn by turn as all at once, and what was sent never changes', () => {
  const rules = { imagesInResults: false, replayFrom: 0 };
  const property = fc.property(fc.array(step, { minLength: 2 }), (steps) => {
    let messages = [];
    const pairs = steps.map(({ added, dropped, provider }) => {
      messages = [...messages.slice(0, messages.length - dropped), ...added];
      const request = {
        system: 'Be brief.',
        messages,
        model: { name: `${provider}/model`, provider: { name: provider } },
      };
      return [
        toPrompt(request, rules),
        toPrompt({ ...request, messages: messages.map((each) => ({ ...each })) }, rules),
      ];
    });
    for (const [stepwise, whole] of pairs) expect(stepwise).toEqual(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
