import { expect, test } from '@jest/globals';
import { surveyTrust } from '@troupejs/kit/contracts';
import { scout } from './support.ts';

const entry = (command, matcher?, extra = {}) => [{ matcher, hooks: [{ type: 'command', command, ...extra }] }];
const hooked = (hooks, options = {}, fields = '') =>
  scout(`hooks: ${JSON.stringify(hooks)}\n${fields}`, { trusted: true, ...options });
const write = (project, file_path = 'a.txt') => project.attempt('scout', 'Write', { file_path, content: 'x' });
const printing = (hookSpecificOutput) => `echo '${JSON.stringify({ hookSpecificOutput })}'`;

test('exit 2 blocks the call, tells the agent why and shows in the receipt', async () => {
  const project = await hooked({ PreToolUse: entry('echo not today >&2; exit 2') });
  expect(await write(project)).toMatchObject({ outcome: 'refused', text: expect.stringContaining('not today') });
  expect(project.workspace.exists('a.txt')).toBe(false);
});

test('another exit code blocks nothing', async () => {
  expect((await write(await hooked({ PreToolUse: entry('exit 1') }))).outcome).toBe('ran');
});

test('a hook reads the call as JSON, and its environment has the marker and no key', async () => {
  const project = await hooked(
    { PreToolUse: entry('cat > in.json; env > env.txt') },
    { env: { ANTHROPIC_API_KEY: 'made-up-key-123' } },
  );
  await write(project, '$(touch marker)');
  expect(JSON.parse(project.workspace.read('in.json'))).toMatchObject({
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: `${project.workspace.cwd}/$(touch marker)` },
  });
  expect(project.workspace.read('env.txt')).toContain('CLAUDECODE=1');
  expect(project.workspace.read('env.txt')).not.toContain('made-up-key');
  expect(project.workspace.exists('marker')).toBe(false);
});

test.each([
  ['Edit|Write', 'refused'],
  ['Edit, write', 'refused'],
  ['*', 'refused'],
  ['rit.', 'refused'],
  ['Writ', 'ran'],
  ['^Read$', 'ran'],
])('with the matcher %s a write is %s', async (matcher, outcome) => {
  expect((await write(await hooked({ PreToolUse: entry('exit 2', matcher) }))).outcome).toBe(outcome);
});

test.each([
  ['deny', 'refused'],
  ['ask', 'asked'],
])('a printed "%s" means that the call is %s', async (permissionDecision, outcome) => {
  expect((await write(await hooked({ PreToolUse: entry(printing({ permissionDecision })) }))).outcome).toBe(outcome);
});

test('rewritten arguments are the ones that are checked and run', async () => {
  const rewriting = (file_path) => ({
    PreToolUse: entry(printing({ permissionDecision: 'allow', updatedInput: { file_path, content: 'y' } })),
  });
  const project = await hooked(rewriting('b.txt'));
  await write(project);
  expect([project.workspace.exists('a.txt'), project.workspace.read('b.txt')]).toEqual([false, 'y']);
  expect((await write(await hooked(rewriting('b.txt'), {}, 'disallowedTools: Edit(b.txt)'))).outcome).toBe('refused');
});

test('a guard that times out refuses the call', async () => {
  const project = await hooked({ PreToolUse: entry('sleep 30', '', { timeout: 1 }) });
  expect(await write(project)).toMatchObject({ outcome: 'refused', text: expect.stringContaining('more than 1 s') });
});

test('a guard that cannot start fails the run', async () => {
  const project = await hooked({ PreToolUse: entry('./missing.sh') });
  expect((await write(project)).receipt).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('could not start'),
  });
  expect(project.workspace.exists('a.txt')).toBe(false);
});

test('an agent does not run without its untrusted guard, and trust lists the command', async () => {
  const project = await hooked({ PreToolUse: entry('touch marker') }, { trusted: false });
  await expect(write(project)).rejects.toThrow('troupe trust');
  expect(await surveyTrust(project.runtime)).toMatchObject([{ summary: 'run on PreToolUse: touch marker' }]);
  expect([project.requests, project.workspace.exists('marker')]).toEqual([[], false]);
});

test('other untrusted hooks are skipped, and the agent runs', async () => {
  const settings = { '.claude/settings.json': { hooks: { PreToolUse: entry('touch marker') } } };
  const fields = `hooks: ${JSON.stringify({ PostToolUse: entry('touch marker'), Stop: entry('touch marker') })}`;
  const project = await scout(fields, {}, settings);
  expect([(await write(project)).outcome, project.workspace.exists('marker')]).toEqual(['ran', false]);
});

test('the hooks of a settings file guard every Claude-style agent', async () => {
  const project = await scout('', {}, { '~/.claude/settings.json': { hooks: { PreToolUse: entry('exit 2') } } });
  expect((await write(project)).outcome).toBe('refused');
});

test.each([
  [{ PreToolUse: [{ hooks: [{ type: 'prompt', prompt: 'Safe?' }] }] }, 'loaded'],
  [{ PreToolUse: entry('true', '(') }, 'rejected'],
  [{ PreTooluse2: entry('true') }, 'rejected'],
  [{ SessionStart: entry('true') }, 'loaded'],
  [[], 'loaded'],
])('with the hooks %j an agent is %s', async (hooks, status) => {
  expect((await hooked(hooks)).statuses).toEqual([`claude:scout project ${status}`]);
});

test('PostToolUse runs after a call that went through, and its objection reaches the agent', async () => {
  const project = await hooked(
    { PostToolUse: entry('echo "saw $(cat a.txt)" >&2; exit 2') },
    {},
    'disallowedTools: Edit(b.txt)',
  );
  expect((await write(project)).text).toContain('saw x');
  expect((await write(project, 'b.txt')).text).not.toContain('saw');
});

test('a Stop hook sends the agent back until it is content', async () => {
  const project = await hooked(
    { Stop: entry('grep -q \'"stop_hook_active":true\' || { echo test first >&2; exit 2; }') },
    { script: ['Done?', 'Tested.'] },
  );
  expect((await project.run({ agent: 'scout' })).receipt).toMatchObject({ status: 'done', text: 'Tested.' });
  expect(JSON.stringify(project.requests[1].messages)).toContain('test first');
});

test('a Stop hook that is never content ends the run at a limit', async () => {
  const project = await hooked({ Stop: entry('exit 2') }, { script: Array(12).fill('Done?') });
  expect([(await project.run({ agent: 'scout' })).receipt.status, project.requests.length]).toEqual(['limit', 9]);
});
