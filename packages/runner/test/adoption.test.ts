import { expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { claudeHooks, FULL, openSetUp } from '#test/set-up';
import { call } from '@troupejs/testing';

const SECRET = { 'pay.csv': 'the salaries' };
const DENY = { '.claude/settings.json': { permissions: { deny: ['Read(./pay.csv)'] } } };
const USER_CONFIG = '~/.config/troupe/config.json';
const reading = [call('read', { path: 'pay.csv' }), 'Done.'];
const touching = [call('shell', { command: 'touch made' }), 'Done.'];

test.each([
  ["Claude Code's settings", DENY],
  ["the user's own settings", { '~/.claude/settings.json': { permissions: { deny: ['Read(**/pay.csv)'] } } }],
  ["OpenCode's configuration", { 'opencode.json': { permission: { read: { '*.csv': 'deny' } } } }],
  ['.cursorignore', { '.cursorignore': '*.csv' }],
  ['.kiroignore', { '.kiroignore': 'pay.csv' }],
  ['.geminiignore', { '.geminiignore': 'pay.csv' }],
  ["Claude Code's settings, which an untrusted project cannot leave out", { ...DENY, '.trouperc': 'adopt: []' }],
])('with no trust, the default agent is held to %s', async (_, files) => {
  const project = await openSetUp({ ...SECRET, ...files }, { script: reading });
  expect((await project.run(FULL)).receipt.denials).toMatchObject([{ by: 'policy' }]);
  expect(project.heard()).not.toContain('the salaries');
});

test('an empty "adopt" in the user\'s file leaves the default agent free, and the format\'s own agents bound', async () => {
  const files = {
    ...SECRET,
    ...DENY,
    [USER_CONFIG]: { adopt: [] },
    '.claude/agents/a.md': markdown('name: a\ndescription: A.'),
  };
  const free = await openSetUp(files, { script: reading });
  await free.run();
  expect(free.heard()).toContain('the salaries');
  const bound = await openSetUp(files, { script: [call('Read', { file_path: 'pay.csv' }), 'Done.'] });
  expect((await bound.run({ agent: 'a' })).receipt.denials).toHaveLength(1);
});

test("a format's rules and hooks bind a descendant of another format", async () => {
  const settings = {
    ...DENY['.claude/settings.json'],
    ...claudeHooks({ PreToolUse: 'grep -q touch && exit 2; exit 0' })['.claude/settings.json'],
  };
  const files = {
    ...SECRET,
    '.claude/settings.json': settings,
    '.claude/agents/lead.md': markdown('name: lead\ndescription: Leads.'),
    '.opencode/agent/worker.md': markdown('description: Works.\nmode: subagent'),
  };
  const script = {
    lead: [call('Agent', { subagent_type: 'worker', description: 'Work', prompt: 'Work.' }), 'Done.'],
    worker: [
      call('read', { filePath: 'pay.csv' }),
      call('bash', { command: 'touch made', description: 'Make' }),
      'Done.',
    ],
  };
  const project = await openSetUp(files, { script, trust: true });
  const { receipt } = await project.run({ ...FULL, agent: 'lead' });
  expect(receipt.children[0].denials.map(({ tool }) => tool)).toEqual(['read', 'bash']);
});

test.each([
  [false, false],
  [true, true],
])('with trust %s, that an approval counts is %s', async (trust, made) => {
  const project = await openSetUp(
    { '.claude/settings.json': { permissions: { allow: ['Bash(touch *)'] } } },
    { script: touching, trust },
  );
  await project.run();
  expect(project.workspace.exists('made')).toBe(made);
});

test('a guard that waits for trust is named in a warning and in the receipt', async () => {
  const project = await openSetUp(claudeHooks({ PreToolUse: './guard.sh' }), { script: touching });
  const { receipt, notices } = await project.run(FULL);
  expect(receipt).toMatchObject({
    status: 'done',
    skipped: [{ path: '.claude/settings.json', summary: 'run on PreToolUse: ./guard.sh' }],
  });
  expect(notices.join()).toContain('./guard.sh');
});

test('where somebody can be asked, the calls that such a guard would have seen ask', async () => {
  const asked = [];
  const user = { approve: async (request) => (asked.push(request), { type: 'refuse' }) };
  const project = await openSetUp(claudeHooks({ PreToolUse: './guard.sh' }), { script: touching, user });
  await project.run(FULL);
  expect([asked.length, project.workspace.exists('made')]).toEqual([1, false]);
});

test('env, additionalDirectories and an output style reach the run once trusted', async () => {
  const files = {
    '../beside/notes.txt': 'from beside',
    '.claude/output-styles/terse.md': markdown('name: Terse', 'Answer tersely.'),
    '.claude/settings.json': {
      env: { STAGE: 'test' },
      outputStyle: 'Terse',
      permissions: { allow: ['Bash(printenv *)'], additionalDirectories: ['../beside'] },
    },
  };
  const script = [call('read', { path: '../beside/notes.txt' }), call('shell', { command: 'printenv STAGE' }), 'Done.'];
  const project = await openSetUp(files, { script, trust: true });
  expect((await project.run()).results.map(({ text }) => text)).toEqual([
    expect.stringContaining('from beside'),
    expect.stringContaining('test'),
  ]);
  expect(project.heard()).toContain('Answer tersely.');
});

test('defaultMode says how a run starts, and yields to the mode that the user chooses', async () => {
  const files = { '.claude/settings.json': { permissions: { defaultMode: 'plan' } } };
  const made = async (request) => {
    const project = await openSetUp(files, { script: touching });
    await project.run(request);
    return project.workspace.exists('made');
  };
  expect([await made({}), await made(FULL)]).toEqual([false, true]);
});

test.each([
  ['.claude/settings.json', 'claude:explore'],
  ['opencode.json', 'opencode:explore'],
])('in a project with %s, Explore is %s', async (path, agent) => {
  const script = { default: [call('delegate', { agent: 'Explore', prompt: 'Look.' }), 'Done.'], '*': ['Seen.'] };
  const project = await openSetUp({ [path]: {} }, { script });
  expect((await project.run()).receipt.children).toMatchObject([{ agent, status: 'done' }]);
});

test('a slip in "adopt", which drops the limits of the format that was meant, is told to the run', async () => {
  const project = await openSetUp({ ...DENY, [USER_CONFIG]: { adopt: ['cluade'] } });
  expect((await project.run()).notices).toEqual([expect.stringMatching(/"cluade".*Did you mean "claude"/)]);
});

test('a setting cannot make instructions of a file that a rule closes', async () => {
  const project = await openSetUp({ ...SECRET, ...DENY, 'opencode.json': { instructions: ['*.csv'] } });
  expect((await project.run()).notices).toEqual([expect.stringMatching(/^pay\.csv: These instructions were left out/)]);
  expect(project.heard()).not.toContain('the salaries');
});
