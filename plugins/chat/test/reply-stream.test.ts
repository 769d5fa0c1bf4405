import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ReplyStream } from '../src/conversation/reply-stream.ts';

const PIECES = [
  'Intro.',
  '1. One\n\n   more of one',
  '````md\n```js\n\nx\n```\n\ny\n````',
  '| a |\n| - |\n| b |',
  '- a\n  - inner\n- bb',
  'End.',
];

test('however a reply is cut into deltas, no code block or list item is torn apart', () => {
  const text = PIECES.join('\n\n');
  const property = fc.property(fc.uniqueArray(fc.nat(text.length)), (cuts) => {
    const stream = new ReplyStream();
    const ends = [...cuts.toSorted((a, b) => a - b), text.length];
    const pieces = ends.flatMap((end, index) => stream.add(text.slice(ends[index - 1] ?? 0, end)));
    expect([...pieces, stream.end()].map((piece) => piece.trimEnd())).toEqual(
      PIECES.flatMap((piece) => piece.split(/\n(?=- bb)/)),
    );
  });
  fc.assert(property, { seed: 1 });
});
