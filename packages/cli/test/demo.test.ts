import { cpSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { troupe } from '#test/cli';
import { createWorkspace } from '@troupejs/testing';

test('the demo says that it is scripted, fixes the test with four formats, refuses one write and ends with the receipts', async () => {
  const { code, stdout } = await troupe(createWorkspace(), ['demo']);
  const lines = stdout.trimEnd().split('\n');
  expect([code, lines[0]]).toEqual([0, expect.stringContaining('The replies are scripted')]);
  expect(lines.filter((line) => line.includes('✗'))).toEqual([
    expect.stringContaining('reviewer: ✗ edit_file src/split.js refused'),
  ]);
  expect(
    lines
      .slice(-5)
      .map((line) => /\w+:\w+ \w+/.exec(line)?.[0])
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(
    ['claude:implementer', 'firebender:tester', 'firebender:tester', 'fx:reviewer', 'opencode:planner'].map(
      (id) => `${id} done`,
    ),
  );
});

test('with a model configured, the demo uses it and never falls back to the script', async () => {
  const workspace = createWorkspace({ '~/.config/troupe/config.json': { model: 'anthropic/claude-sonnet-4-6' } });
  expect(await troupe(workspace, ['demo'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
});

test("the example team's files are clean, and its scenarios pass", async () => {
  const workspace = createWorkspace();
  cpSync(new URL('../example', import.meta.url), workspace.cwd, { recursive: true });
  expect(await troupe(workspace, ['agent', 'test'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 scenarios, 0 failed'),
  });
  expect(await troupe(workspace, ['agent', 'check'])).toMatchObject({ code: 0 });
});
