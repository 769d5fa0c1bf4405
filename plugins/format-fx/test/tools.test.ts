import { expect, test } from '@jest/globals';
import { thirdParty } from '#test/formats';
import { open, profile, scout } from './support.ts';

const ALL = [
  'read_file',
  'glob_files',
  'grep_files',
  'write_file',
  'edit_file',
  'shell',
  'subagent',
  'web_fetch',
  'web_search',
  'ask_user_question',
  'skill',
];
const without = (...names) => ALL.filter((name) => !names.includes(name));

test.each([
  [undefined, ['read_file']],
  [['*'], ALL],
  [['!shell', '*', '!subagent', 'shell'], without('shell', 'subagent')],
  [['*', '!terminal'], without('shell')],
  [
    ['terminal', 'grep_files'],
    ['grep_files', 'shell'],
  ],
  [['!shell'], []],
  [[], []],
  [['read_*', 'SHELL', 'unheard_of'], []],
])('under a starter that can only read, %j gives %j', async (tools, expected) => {
  expect((await scout({ tools })).childTools('scout', ['read'])).toEqual(expected);
});

test('a repository profile may exceed its starter, in a built-in’s place, with no trust', async () => {
  const project = await open({ '.fx/agents/agent/profile.json': profile({ tools: ['*'], prompt: 'replace' }) });
  expect([project.childTools('fx:agent', []), project.agent('fx:agent').promptMode]).toEqual([ALL, 'replace']);
});

test('removing both writing tools closes a third party’s too', async () => {
  const project = await scout(
    { tools: ['*', '!write_file', '!edit_file'] },
    { plugins: [thirdParty('scribble', ['write'])] },
  );
  expect(project.tools('scout')).toEqual(without('write_file', 'edit_file'));
});

test.each([
  [undefined, ['mcp_db_get']],
  [['*', '!db'], ['mcp_ci_get']],
  [['ci'], ['mcp_ci_get']],
  [[], []],
])('whatever tools says, the servers %j give %j', async (mcp_servers, expected) => {
  const project = await scout({ tools: [], mcp_servers }, { mcp: ['db/get', 'ci/get'] });
  expect(project.childTools('scout', ['mcp_db_get'])).toEqual(expected);
  expect(project.codes.includes('mcp-inherited')).toBe(mcp_servers === undefined);
});

test('grep_files searches for literal text, and read_file takes no folder', async () => {
  const project = await scout({}, {}, { 'src/a.txt': 'a.c\nabc\n' });
  const { text } = await project.attempt('scout', 'grep_files', { pattern: 'a.c' });
  expect([text.includes('a.c'), text.includes('abc')]).toEqual([true, false]);
  expect(
    (await project.attempt('scout', 'read_file', { path: 'src/a.txt', start_line: 2, line_count: 1 })).text,
  ).not.toContain('a.c');
  expect((await project.attempt('scout', 'read_file', { path: 'src' })).outcome).toBe('failed');
});

test.each([
  [
    'shell',
    { action: 'run', command: 'ls', profile: 'clean' },
    { shell: { command: 'ls', yield_ms: 30000, clean: true } },
  ],
  ['shell', { action: 'interact', session_id: '1' }, { job_output: { id: '1' } }],
  ['shell', { action: 'stop', session_id: '1', force: true }, { job_kill: { id: '1', force: true } }],
  [
    'subagent',
    { action: 'run', task: 't', profile: 'p', effort: 'low' },
    { delegate: { prompt: 't', agent: 'p', effort: 'low' } },
  ],
  ['subagent', { action: 'message', agent: 'label', message: 'm' }, { delegate: { prompt: 'm', name: 'label' } }],
])('%s %j becomes the canonical call', async (tool, request, canonical) => {
  const answer = JSON.parse((await (await scout({})).attempt('scout', tool, { request })).text);
  expect(tool === 'subagent' ? JSON.parse(answer.result) : answer).toEqual(canonical);
});

test('a request that lacks what its action needs says so', async () => {
  expect((await (await scout({})).attempt('scout', 'shell', { request: { action: 'run' } })).text).toBe(
    'The action "run" needs "command".',
  );
});

test('a removal in the wrong letter case holds, and the warning says so', async () => {
  const project = await scout({ tools: ['*', '!Shell'] });
  expect(project.childTools('scout', [])).toEqual(without('shell'));
  expect(project.messages).toBe('"!Shell" removes shell here, but not in fx. Write "!shell".');
});
