import { expect, test } from '@jest/globals';
import { plainText, revealed } from '@troupejs/kit/text';

test.each([
  '\x1b[2J',
  '\x1b]0;title\x07',
  '\x1b]8;;link\x1b\\',
  '\x1bPdata\x1b\\',
  '\x9b31m',
  '\x9d0;x\x9c',
  '\r',
  '\b',
])('no control of %j gets through, wherever a stream splits it', (sequence) => {
  const text = `a${sequence}\n\tz`;
  for (let cut = 0; cut <= text.length; cut++) {
    expect(plainText(text.slice(0, cut)) + plainText(text.slice(cut))).toMatch(/^a[ -~]*\n\tz$/);
  }
});

test('what would be invisible in an approval is spelled out, and nothing is dropped', () => {
  expect(revealed('rm\u200b \u202egpj\u00a0x\r\nnext')).toBe('rm\\u{200b} \\u{202e}gpj\\u{a0}x\\u{d}\nnext');
});
