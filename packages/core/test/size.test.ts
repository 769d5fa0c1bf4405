import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';

const folder = new URL('../src/', import.meta.url);
const source = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(new URL(name, folder), 'utf8'))
  .join('');

test('the core is at most 2,200 lines', () => {
  expect(source.split('\n').length - 1).toBeLessThanOrEqual(2200);
});

test('the core names no format or vendor, and reads no file', () => {
  const names =
    /claude|friday|firebender|opencode|\bfx\b|codex|gemini|copilot|cursor|anthropic|openai|google|node:fs/gi;
  expect(source.match(names)).toBeNull();
});
