import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { promptCommandSourceSlot, skillSourceSlot } from '@troupejs/kit/contracts';
import permissions from '@troupejs/permissions';
import skills from '@troupejs/skills';
import { call, createHarness, createWorkspace, testAgent, testPlugin, toolConformance } from '@troupejs/testing';
import type { HarnessOptions } from '@troupejs/testing';

const sources = testPlugin('sources', (host) => {
  const { home, cwd } = host.environment;
  const own = [
    { path: join(home, 'skills'), scope: 'user' },
    { path: join(cwd, 'skills'), scope: 'project' },
    { path: join(home, 'kit'), scope: 'plugin', prefix: 'kit' },
  ] as const;
  host.add(skillSourceSlot, () => ({ format: 'test', folders: async () => own }));
  host.add(skillSourceSlot, () => ({
    format: 'other',
    folders: async () => [{ path: join(cwd, 'other'), scope: 'project' as const }],
  }));
});

const files = {
  '~/skills/review/SKILL.md': '---\ndescription: Reviews a change.\n---\nMy own way.',
  '~/skills/review/notes/list.md': 'A checklist.',
  '~/skills/review/.env': 'private',
  '~/kit/folder/SKILL.md': '---\nname: lint\nallowed-tools: Bash\n---\n# Lint\n\nRuns the linter.\n\n!`touch marker`',
  'skills/review/SKILL.md': 'Shadowed.',
  'skills/deploy/SKILL.md': '---\ndisable-model-invocation: true\n---\nShip it.',
  'skills/style/SKILL.md': '\ufeff---\r\ndescription: Style: tabs\r\nuser-invocable: false\r\n---\r\nUse tabs.\r\n',
  'skills/style/draft.md': 'private',
  'other/foreign/SKILL.md': 'Of another format.',
  '.agents/skills/shared/SKILL.md': 'Of no format.',
};

async function perform(inputs: object[], options: Partial<HarnessOptions> = {}) {
  const script = [...inputs.map((input) => call('skill', input)), 'Done.'];
  const harness = createHarness({ plugins: [skills, sources, permissions], files, script, ...options });
  const record = await harness.run();
  const { system, tools } = harness.requests[0]!;
  const listed = tools[0]?.description.split('\n').filter((line) => line.startsWith('- '));
  return { ...harness, ...record, system, listed, texts: record.results.map(({ text }) => text) };
}

test.each(toolConformance({ plugins: [skills, sources], files, tool: 'skill', input: { name: 'style' } }))(
  '$name',
  ({ run }) => expect(run()).resolves.toBeUndefined(),
);

test("an agent is offered its own format's skills, and loads one without approval and without running it", async () => {
  const { listed, texts, system, workspace } = await perform([
    { name: 'Review' },
    { name: 'lint' },
    { name: 'deploy' },
  ]);
  expect(listed).toEqual(['- review: Reviews a change.', '- style: Style: tabs', '- kit:lint: Runs the linter.']);
  expect(texts).toEqual([
    `The skill "review". Its files are in ${workspace.path('~/skills/review')}\n\nMy own way.`,
    expect.stringContaining('!`touch marker`'),
    'You have no skill "deploy". Yours: review, style, kit:lint.',
  ]);
  expect([system, workspace.exists('marker')]).toEqual(['You are agent.', false]);
});

test('an agent of a format with no skill folders gets them all, and with no skills there is no tool', async () => {
  const agents = [testAgent('agent', { source: { format: 'plain', scope: 'builtin' } })];
  expect((await perform([], { agents })).listed?.slice(-2)).toEqual([
    '- foreign: Of another format.',
    '- shared: Of no format.',
  ]);
  expect((await perform([], { files: {} })).requests[0]?.tools).toEqual([]);
});

test('named skills are preloaded even without the tool, and each that is not gets a warning', async () => {
  const agents = [testAgent('agent', { skills: ['style', 'deploy', 'absent'], tools: { base: 'none', rules: [] } })];
  const { system, notices, receipt } = await perform([], { agents });
  expect(system).toMatch(/^You are agent.\n\nThe skill "style".*\n\nUse tabs.$/);
  expect(notices).toEqual([expect.stringContaining('"deploy"'), expect.stringContaining('"absent"')]);
  expect(receipt.status).toBe('done');
});

test("a resource comes only from the skill's folder, and by the rules for reading", async () => {
  const workspace = createWorkspace({ ...files, '~/diary': 'private' });
  symlinkSync(workspace.path('~/diary'), workspace.path('~/skills/review/link.md'));
  const resources = ['notes/list.md', '../../diary', workspace.path('~/diary'), 'link.md', '.env'];
  const inputs = [
    ...resources.map((resource) => ({ name: 'review', resource })),
    { name: 'style', resource: 'draft.md' },
  ];
  const { results, texts } = await perform(inputs, {
    workspace,
    settings: { permissions: { deny: ['read(draft.md)'] } },
  });
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true, true, true, true]);
  expect([texts[0], texts.join().includes('private')]).toEqual(['A checklist.', false]);
});

test('a skill that a rule denies, that links out of the project or that is empty or too large never reaches the model', async () => {
  const workspace = createWorkspace({
    ...files,
    '~/away/SKILL.md': 'Away.',
    'skills/big/SKILL.md': 'a'.repeat(300_000),
    'skills/empty/SKILL.md': '',
  });
  symlinkSync(workspace.path('~/away'), workspace.path('skills/away'));
  const agents = [testAgent('agent', { skills: ['style'] })];
  const settings = { permissions: { deny: ['read(skills/style/**)'] } };
  const { requests, notices } = await perform([], { workspace, agents, settings });
  expect(JSON.stringify(requests)).not.toMatch(/Away|tabs|aaaa/);
  expect(notices).toEqual(
    [/away.*links to a file outside/, /big.*larger than 256 KiB/, /empty.*no instructions/, /"style"/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});

test('the user can start any skill that is not closed to users', async () => {
  const { commands } = await (await perform([])).runtime.get(promptCommandSourceSlot).load();
  expect(commands.map(({ name }) => name)).toEqual(['review', 'deploy', 'kit:lint', 'foreign', 'shared']);
  expect(await commands[1]?.text()).toContain('Ship it.');
});
