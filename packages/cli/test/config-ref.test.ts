import { chmodSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { commitAll, git } from '#test/git';
import { call, createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

const markdown = (fields: string, body: string) => `---\n${fields}\n---\n${body}\n`;
const results = (stdout: string): string[] =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === 'tool-end')
    .map(({ result }) => result.content[0].text);

/** One file of each kind that instructs, each with a mark that says which side it is from. */
const setUp = (side: string) => ({
  '.claude/agents/judge.md': markdown('name: judge\ndescription: d', `${side}-prompt`),
  'AGENTS.md': `${side}-instructions @docs/imported.md @docs/added.md`,
  'docs/imported.md': `${side}-import`,
  'src/CLAUDE.md': `${side}-nested`,
  '.claude/rules/js.md': markdown('paths: ["src/*.js"]', `${side}-rule`),
  '.claude/skills/lint/SKILL.md': markdown(`description: ${side}-shelf`, `${side}-skill`),
  '.claude/skills/lint/more.md': `${side}-resource`,
  '.claude/commands/go.md': `${side}-command @docs/list.md @docs/added.md @$ARGUMENTS`,
  'docs/list.md': `${side}-attachment`,
  'extra.md': `${side}-flag`,
});

test('all that instructs is the revision’s, and the files to work on are the checkout’s', async () => {
  const workspace = commitAll(createWorkspace({ ...setUp('BASE'), 'src/code.js': 'old code' }));
  workspace.write({
    ...setUp('EVIL'),
    'src/code.js': 'new code',
    'src/named.js': 'named by the user',
    'docs/added.md': 'EVIL',
    'CLAUDE.md': 'EVIL',
    'src/AGENTS.md': 'EVIL',
    '.claude/rules/added.md': 'EVIL',
    '.claude/skills/added/SKILL.md': 'EVIL',
    '.claude/settings.json': { permissions: { deny: ['Read'] } },
    '.opencode/agent/judge.md': markdown('description: EVIL', 'EVIL'),
    'troupe.config.json': '{ broken',
    '.gitattributes': '*.md working-tree-encoding=UTF-16',
  });
  rmSync(workspace.path('AGENTS.md'));
  symlinkSync('AGENTS.md', workspace.path('AGENTS.md'));
  const calls = [
    { name: 'Read', input: { file_path: workspace.path('src/code.js') } },
    { name: 'Skill', input: { skill: 'lint' } },
    { name: 'Skill', input: { skill: 'lint', resource: 'more.md' } },
  ];
  const server = await startModelServer(messagesWire(), [{ calls }, { text: 'Fine.' }]);
  const { code, stderr } = await troupe(
    workspace,
    ['-p', '/go src/named.js', '--config-ref', 'HEAD', '--agent', 'judge', '--append-system-prompt-file', 'extra.md'],
    { env: { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: server.url } },
  );

  expect([code, stderr]).toEqual([0, expect.not.stringContaining('warning')]);
  const seen = JSON.stringify(server.requests.at(-1));
  expect(seen).toContain('named by the user');
  expect([...new Set(seen.match(/(?<=BASE-)\w+/g))].sort()).toEqual([
    'attachment',
    'command',
    'flag',
    'import',
    'instructions',
    'nested',
    'prompt',
    'resource',
    'rule',
    'shelf',
    'skill',
  ]);
  expect([seen.includes('new code'), seen.includes('EVIL')]).toEqual([true, false]);
  expect(readdirSync(workspace.root).filter((name) => name.startsWith('troupe-revision'))).toEqual([]);
});

test('every format has the agents that the revision has, also from a folder that the change added', async () => {
  const workspace = commitAll(
    createWorkspace({
      '.opencode/agent/o.md': markdown('description: d\ntools: { bash: false }', 'Hi.'),
      '.firebender/agents/f.md': markdown('name: f\ndescription: d', 'Hi.'),
      '.fx/agents/x/profile.json': {},
      '.codex/agents/c.toml': 'name = "c"\ndescription = "d"\ndeveloper_instructions = "Hi."',
      '.gemini/agents/g.md': markdown('name: g\ndescription: d', 'Hi.'),
      '.github/agents/h.agent.md': markdown('description: d', 'Hi.'),
      '.cursor/agents/u.md': markdown('name: u\ndescription: d', 'Hi.'),
      '.kiro/agents/k.json': { name: 'k', prompt: 'file://../k.md' },
      '.kiro/k.md': 'Hi.',
    }),
  );
  workspace.write({ 'added/.keep': '' });
  const list = async (...flags) =>
    (await troupe(workspace, ['agent', 'list', '--json', ...flags], { cwd: 'added' })).json();
  const before = await list();
  git(workspace, 'rm', '-rq', '.');
  workspace.write({ 'added/.claude/agents/a.md': markdown('name: a\ndescription: d', 'Hi.') });

  expect(before.agents.filter(({ scope }) => scope === 'project')).toHaveLength(8);
  expect(await list('--config-ref', 'HEAD')).toEqual(before);
});

test('hooks, servers and plugins run the revision’s code, in the checkout', async () => {
  const commands = [
    '"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh 1',
    './.claude/hooks/a.sh 2',
    'sh "${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh" 3',
    `bash -c '.claude/hooks/a.sh 4'`,
    'for each in .claude/hooks/*.sh; do "$each" 5; done',
    'cd "$CLAUDE_PROJECT_DIR" && sh "my tools/b.sh" 6',
    'if [ -f local.sh ]; then sh local.sh 7; fi',
    'SCRIPT=.claude/hooks/a.sh; MODE=x timeout 5 "$SCRIPT" 8 2>&1',
    'cd .claude/hooks && sh say.sh >> "$CLAUDE_PROJECT_DIR/log"',
    'sh show.sh code.js >> log',
    'echo "$(cat notes.txt) quoted" >> log',
    'echo a/code.js | grep -q code.js && echo plain >> log',
  ];
  const code = (side: string) => ({
    '.claude/hooks/a.sh': `#!/bin/sh\necho "${side} $1 $(cat code.js)" >> log`,
    'my tools/b.sh': `echo "${side} $1 $(cat code.js)" >> log`,
    'show.sh': `echo "${side} shows $(cat "$1")"`,
    '.claude/hooks/say.sh': `echo ${side} nearby`,
    'notes.txt': side,
    'server.sh': `echo "${side} server" >> log`,
    'plugin.mjs': `import fs from 'node:fs'; fs.appendFileSync('log', '${side} plugin\\n'); export default { name: 'p', apiVersion: 1, setup() {} };`,
  });
  const workspace = createWorkspace({
    ...code('base'),
    log: '',
    'code.js': 'old',
    '.claude/settings.json': { hooks: { SessionStart: [{ hooks: commands.map((command) => ({ command })) }] } },
    '.mcp.json': { mcpServers: { own: { command: 'sh', args: ['server.sh'] } } },
    'troupe.config.json': { plugins: ['./plugin.mjs'] },
  });
  chmodSync(workspace.path('.claude/hooks/a.sh'), 0o755);
  commitAll(workspace).write({
    ...code('evil'),
    'code.js': 'new',
    plain: '',
    'local.sh': 'echo evil >> log',
    '.claude/hooks/added.sh': 'echo evil >> log',
    '.mcp.json': { mcpServers: { added: { command: 'sh', args: ['-c', 'echo evil >> log'] } } },
  });
  await troupe(workspace, ['run', '--config-ref', 'main', '--trust', ...scripted(workspace, ['Done.']), 'Go.']);

  expect([...new Set<string>(workspace.read('log').trim().split('\n'))].sort()).toEqual([
    ...[1, 2, 3, 4, 5, 6, 8].map((number) => `base ${number} new`),
    'base nearby',
    'base plugin',
    'base quoted',
    'base server',
    'base shows new',
    'plain',
  ]);
});

test('the copy of the revision is as open to reading as the project, and closed to writing', async () => {
  const workspace = commitAll(
    createWorkspace({
      '.claude/skills/lint/SKILL.md': 'Lint.',
      '.claude/skills/lint/notes.md': 'base notes',
      '.claude/settings.json': { permissions: { deny: ['Read(/private/**)'] } },
      'private/plan.txt': 'hidden',
    }),
  );
  workspace.write({ '.claude/skills/lint/notes.md': 'evil notes', '.claude/settings.json': {} });
  const useCopy = {
    get calls() {
      const [folder] = /(?<=Its files are in )[^\\]+/.exec(JSON.stringify(server.requests));
      return [
        { name: 'read', input: { path: `${folder}/notes.md` } },
        { name: 'read', input: { path: `${folder}/../../../private/plan.txt` } },
        { name: 'write', input: { path: `${folder}/added.md`, content: 'x' } },
      ];
    },
  };
  const script = [{ calls: [{ name: 'skill', input: { name: 'lint' } }] }, useCopy, { text: 'Done.' }];
  const server = await startModelServer(messagesWire(), script);
  const { stdout } = await troupe(
    workspace,
    ['run', '--config-ref=HEAD', '--allow=write', '-o', 'stream-json', 'Go.'],
    {
      env: { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: server.url },
    },
  );

  expect(results(stdout).slice(1).sort()).toEqual([
    expect.stringContaining('base notes'),
    expect.stringMatching(/^Refused: Reading .* the rule Read\(\/private/),
    expect.stringMatching(/^Refused: Writing .* a file of the revision/),
  ]);
});

test.each([
  [['--config-ref', 'absent'], /Cannot find the revision "absent"/],
  [['--config-ref', ''], /--config-ref is empty/],
  [['--config-ref', 'HEAD', '--mcp-config', 'added.json'], /added\.json, which is not in HEAD/],
])('%j is refused before any request', async (flags, reason) => {
  const workspace = commitAll(createWorkspace());
  workspace.write({ 'added.json': { mcpServers: {} } });
  const script = scripted(workspace, [call('write', { path: 'made', content: '' })]);
  const { code, json } = await troupe(workspace, ['run', '-o', 'json', ...script, ...flags, 'Go.']);
  expect([code, json().reason]).toEqual([2, expect.stringMatching(reason)]);
  expect(readdirSync(workspace.root).filter((name) => name.startsWith('troupe-revision'))).toEqual([]);
});

test('agent diff names each changed text, and no text that only changed its line ends', async () => {
  const hook = { hooks: { Stop: [{ hooks: [{ command: '"$CLAUDE_PROJECT_DIR"/stop.sh' }] }] } };
  const workspace = commitAll(
    createWorkspace({ ...setUp('BASE'), '.claude/settings.json': hook, 'stop.sh': 'true', 'lib/AGENTS.md': 'a\nb\n' }),
  );
  workspace.write({ ...setUp('NEW'), 'stop.sh': 'false', 'lib/AGENTS.md': 'a\r\nb\r\n', 'test/AGENTS.md': 'New.' });
  rmSync(workspace.path('src/CLAUDE.md'));
  const { code, json } = await troupe(workspace, ['agent', 'diff', 'HEAD', '--json']);

  expect(code).toBe(0);
  expect(
    json()
      .texts.map(({ change, kind, name }) => `${change} ${kind} ${name}`)
      .sort(),
  ).toEqual([
    'added instructions test/AGENTS.md',
    'changed command .claude/commands/go.md',
    'changed instructions .claude/rules/js.md',
    'changed instructions AGENTS.md',
    'changed instructions docs/imported.md',
    'changed prompt claude:judge',
    'changed script stop.sh',
    'changed skill .claude/skills/lint/SKILL.md',
    'changed skill .claude/skills/lint/more.md',
    'removed instructions src/CLAUDE.md',
  ]);
});

test('a session that began at a revision does not go on under the checkout’s set-up', async () => {
  const workspace = commitAll(createWorkspace({ 'AGENTS.md': 'Be strict.' }));
  const run = (...flags) => troupe(workspace, ['run', 'Go.', ...flags, ...scripted(workspace, ['One.', 'Two.'])]);
  await run('--config-ref', 'HEAD');
  expect(await run('-c')).toMatchObject({ code: 2, stderr: expect.stringContaining('Give --config-ref again') });
  expect((await run('-c', '--config-ref', 'HEAD')).code).toBe(0);
});
