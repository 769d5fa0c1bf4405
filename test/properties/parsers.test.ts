import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { TroupeError } from '@troupejs/core';
import { openConversation } from '@troupejs/kit/contracts';
import { parseFrontmatter } from '@troupejs/kit/frontmatter';
import permissions from '@troupejs/permissions';
import sessions from '@troupejs/sessions';
import subagents from '@troupejs/subagents';
import { allowEverything, call, cleanUp, createHarness, createWorkspace, record } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';
import fc from 'fast-check';
import { command } from '#test/command';
import { damaged, holds, PROPERTY_TIMEOUT } from '#test/property';

const ODD = ['\n', '\r', '\t', ' ', '"', "'", '\\', '\0', '\u2028', '\ufeff', '\ud800', 'é'];
/** What JavaScript itself says of a bug, as opposed to a message that somebody wrote. */
const BUG = /Cannot read prop|is not a function|is not iterable|Invalid (regular|time|array)|undefined|call stack/;
jest.setTimeout(PROPERTY_TIMEOUT);

test('frontmatter that is damaged around a limit keeps that limit, or is refused', async () => {
  const keys = { restricting: ['tools'], other: ['name', 'description', 'model'] };
  const pieces = [
    ...ODD,
    ':',
    ': ',
    '#',
    '- ',
    '[',
    ']',
    '{',
    '}',
    '|',
    '>',
    '&a ',
    '*a',
    '!',
    '? ',
    '<<: ',
    '%',
    '@',
    '`',
  ];
  const others = fc.constantFrom(
    'name: scout',
    'description: Looks: around "here"',
    'model: sonnet\ndescription: |\n  Two\n  lines',
  );
  const property = fc.property(damaged(others, pieces, 5), damaged(others, pieces, 5), (before, after) => {
    const { data, problems } = parseFrontmatter(['---', before, 'tools: Read', after, '---', 'Body.'].join('\n'), keys);
    const isRefused = problems.some(({ severity }) => severity === 'error');
    expect(isRefused ? 'Read' : data?.children.get('tools')?.value).toMatch(/^Read/);
  });
  await holds(property, 500);
});

const line = fc.constantFrom('one', 'two', '', '  é', '-- a', '++ b', '@@ x', '*** End Patch', '\\ x', 'diff a');
const text = fc
  .tuple(fc.array(line, { minLength: 1, maxLength: 12 }), fc.constantFrom('\n', ''))
  .map(([lines, end]) => lines.join('\n') + end);

async function patched(before, patch) {
  const { run, workspace } = createHarness({
    plugins: [files, allowEverything],
    files: { f: before },
    script: [call('patch', { patch }), 'Done.'],
  });
  const [result] = (await run()).results;
  const outcome = {
    ...result,
    names: readdirSync(workspace.cwd),
    after: workspace.exists('f') ? workspace.read('f') : undefined,
  };
  await cleanUp();
  return outcome;
}

test('the patch that diff makes between two texts turns one into the other', async () => {
  const property = fc.asyncProperty(text, text, fc.nat(3), async (before, after, context) => {
    fc.pre(before !== after);
    const { cwd } = createWorkspace({ 'a/f': before, 'b/f': after });
    const { stdout } = spawnSync('diff', [`-U${context}`, 'a/f', 'b/f'], { cwd, encoding: 'utf8' });
    expect(await patched(before, stdout)).toMatchObject({ isError: false, after });
  });
  await holds(property, 40);
});

test('a damaged patch is applied or explained, and never half of it', async () => {
  const patches = fc.constantFrom(
    'diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n one\n-two\n+three\ndiff --git a/g b/g\nnew file mode 100644\n--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+new\n',
    '*** Begin Patch\n*** Add File: g\n+new\n*** Update File: f\n*** Move to: h\n@@ one\n-two\n+three\n*** End of File\n*** End Patch',
  );
  // Without a slash, no slip can lead out of the project.
  const pieces = [...ODD, '@@', '--- ', '+++ ', '*** ', '-', '+', '9', ','];
  const property = fc.asyncProperty(damaged(patches, pieces), async (patch) => {
    fc.pre(!/[\s"]\/(?!dev\/null\n)/.test(patch));
    const { isError, text: said, names, after } = await patched('one\ntwo\n', patch);
    expect(said).not.toMatch(BUG);
    expect(isError ? [names, after] : undefined).toEqual(isError ? [['f'], 'one\ntwo\n'] : undefined);
  });
  await holds(property, 60);
});

/** What the gates say of a command, under the user's rules. Nothing runs. */
function verdictOn(runtime, rules, commandLine) {
  return runtime.inspect({ permissions: rules }, (run) => {
    const tool = run.tools.find(({ name }) => name === 'shell');
    return run.judge({ tool, input: {}, effects: [{ type: 'execute', command: commandLine, cwd: run.cwd }] });
  });
}

test('a damaged rule is read or explained', async () => {
  const { runtime } = createHarness({ plugins: [permissions, files, shell] });
  const rules = fc.constantFrom(
    'shell(git push *)',
    'read(src/**/[a-z].ts)',
    'write(~/x/**)',
    'network(domain:*.example.com)',
    'mcp__db__get',
  );
  const pieces = [...ODD, '(', ')', '[', ']', '{', '*', '**', '?', '!', '/', '..', '^', '$', '+', '|', '-'];
  const property = fc.asyncProperty(damaged(rules, pieces), async (rule) => {
    const { reason = '' } = await verdictOn(runtime, { deny: [rule] }, 'cat src/a.ts > out');
    expect(reason).not.toMatch(/failed: (?!Cannot read the deny rule)/);
  });
  await holds(property, 300);
});

test('a line that a rule for one program allows runs no other, by what bash itself then does', async () => {
  const { runtime, workspace } = createHarness({ plugins: [permissions, files, shell] });
  const words = fc.constantFrom(
    'good',
    'good ',
    'bad',
    ' bad ',
    ' ',
    ';',
    '&&',
    '|',
    '&',
    '\n',
    '$(',
    ')',
    '(',
    '`',
    '"',
    "'",
    '\\',
    '\\\n',
    '#',
    '${x:-',
    '}',
    '{ ',
    '<(',
    '<<E\n',
    '\nE\n',
    '<<<',
    '$((',
    '))',
    "$'",
    'x=',
    '!',
  );
  const lines = fc.array(words, { minLength: 1, maxLength: 9 }).map((parts) => `good ${parts.join('')}`);
  const property = fc.asyncProperty(lines, async (commandLine) => {
    if ((await verdictOn(runtime, { allow: ['shell(good *)'] }, commandLine)).decision !== 'allow') return;
    const script = 'good() { :; }; bad() { echo ran >&3; }; eval "$1"; wait';
    const { output } = spawnSync('/bin/bash', ['--norc', '-c', script, 'bash', commandLine], {
      cwd: workspace.cwd,
      env: { PATH: '/nowhere' },
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      encoding: 'utf8',
    });
    expect(output[3]).toBe('');
  });
  await holds(property, 300);
});

test('a damaged session is shown, exported and resumed, or explained', async () => {
  const plugins = [sessions, permissions, subagents, files];
  const script = {
    'agent#2': ['Helped.'],
    agent: [call('read', { path: 'a' }), call('delegate', { prompt: 'Help.' }), 'Done.'],
  };
  const first = createHarness({ plugins, files: { a: 'alpha' }, script });
  await first.run({ permissions: { mode: 'read-only' }, limits: { maxTurns: 9 } });
  await first.runtime.close();
  const { workspace } = first;
  const folder = workspace.path('~/.local/state/troupe/sessions');
  const path = join(folder, readdirSync(folder)[0], `${first.conversation.id}.jsonl`);
  const whole = readFileSync(path, 'utf8');

  const values = [...whole.matchAll(/(?<=":)("[^"\\]*"|\d+|true|false)/g)];
  const retyped = fc
    .tuple(fc.constantFrom(...values), fc.constantFrom('null', '7', '"x"', '[]', '{}', '[null]'))
    .map(([{ index, 0: old }, value]) => whole.slice(0, index) + value + whole.slice(index + old.length));
  const property = fc.asyncProperty(
    fc.oneof(damaged(fc.constant(whole), [...ODD, 'x', 'x', 'x', '0', '{', '}']), retyped),
    async (content) => {
      writeFileSync(path, content);
      for (const format of ['markdown', 'scenario']) {
        const { code, stderr } = await command(workspace, ['session', 'export', '--format', format]);
        expect([[0, 2].includes(code), stderr]).toEqual([true, expect.not.stringMatching(BUG)]);
      }
      const { runtime, requests } = createHarness({
        plugins,
        workspace,
        script: [call('read', { path: 'a' }), 'Again.'],
      });
      try {
        const { conversation, options } = await openConversation(runtime, { resume: true });
        const { receipt, results } = await record(conversation, options);
        expect([receipt.reason ?? '', results[0]?.text ?? '']).toEqual([
          expect.not.stringMatching(BUG),
          expect.not.stringMatching(BUG),
        ]);
        const messages = requests[0]?.messages ?? [];
        const calls = messages.flatMap(({ content: parts }) => parts).filter(({ type }) => type === 'tool-call');
        expect(messages.flatMap(({ callId }) => callId ?? [])).toEqual(calls.map(({ id }) => id));
      } catch (error) {
        if (!TroupeError.is(error)) throw error;
      } finally {
        await runtime.close();
      }
    },
  );
  await holds(property, 30);
});
