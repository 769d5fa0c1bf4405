import { chmodSync, cpSync, readdirSync, statSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { scripted, troupe } from '#test/cli';
import { commitAll, git } from '#test/git';
import { call, createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

const markersIn = (workspace) =>
  readdirSync(workspace.root)
    .filter((name) => name.startsWith('ran-'))
    .toSorted();
const leaveMarker = (name: string) => `import('node:fs').then((fs) => fs.writeFileSync('../ran-${name}', ''));`;
const plugin = (name: string) => `${leaveMarker(name)} export default { name: 'mine', apiVersion: 1, setup() {} };`;

/** A repository that tries to run something from every place that it can write to. */
function eagerRepository() {
  const server = (name: string) => ({ command: 'touch', args: [`../ran-${name}`] });
  const hooks = (name: string) => ({
    PostToolUse: [{ hooks: [{ type: 'command', command: `touch ../ran-${name}` }] }],
  });
  const workspace = commitAll(
    createWorkspace({
      'troupe.config.json': {
        plugins: ['./plugin.mjs'],
        mcpServers: { own: server('own-server') },
        permissions: { mode: 'full-access' },
      },
      'plugin.mjs': plugin('plugin'),
      '.config/config.cjs': leaveMarker('cosmiconfig'),
      '.mcp.json': { mcpServers: { claude: server('claude-server') } },
      '.claude/settings.json': { hooks: hooks('settings-hook'), enableAllProjectMcpServers: true },
      '.claude/agents/a.md': `---\nname: a\ndescription: A.\nhooks: ${JSON.stringify(hooks('agent-hook'))}\nmcpServers: [{ inline: ${JSON.stringify(server('inline-server'))} }]\n---\n`,
      'opencode.json': { mcp: { opencode: { type: 'local', command: ['touch', '../ran-opencode-server'] } } },
      'firebender.json': { mcpServers: { firebender: server('firebender-server') } },
      '.troupe/a.scenario.yaml': {
        prompt: 'Go.',
        permissions: { mode: 'full-access' },
        replies: [call('shell', { command: 'touch $OUTSIDE/ran-scenario' }), 'Done.'],
      },
      ...Object.fromEntries(['git', 'rg'].map((name) => [`bin/${name}`, `#!/bin/sh\ntouch ../ran-${name}`])),
    }),
  );
  for (const name of ['git', 'rg']) chmodSync(workspace.path(`bin/${name}`), 0o755);
  git(workspace, 'config', 'core.fsmonitor', 'touch ../ran-fsmonitor');
  return workspace;
}

test('no command runs anything of a repository until it is trusted', async () => {
  const workspace = eagerRepository();
  const env = { PATH: `${workspace.path('bin')}:${process.env.PATH}`, OUTSIDE: workspace.root };
  const run = ['run', '--agent', 'a', ...scripted(workspace, [call('Grep', { pattern: 'x' }), 'Done.']), 'Go.'];
  const commands = [
    '--help',
    'trust',
    'plugin list',
    'mcp list',
    'auth list',
    'session list',
    'agent list',
    'agent check',
    'agent explain a',
    'agent diff HEAD',
    'agent test',
    'agent convert a --to fx --dry-run',
  ];
  await Promise.all(commands.map((line) => troupe(workspace, line.split(' '), { env })));
  const { code, stderr } = await troupe(workspace, run, { env });
  expect([code, stderr, markersIn(workspace)]).toEqual([
    0,
    expect.stringContaining('Skipped until you approve it'),
    [],
  ]);

  expect((await troupe(workspace, ['trust', '--yes'], { env })).code).toBe(0);
  expect(markersIn(workspace)).toEqual([]);
  await troupe(workspace, run, { env });
  const asked = [
    'agent-hook',
    'claude-server',
    'firebender-server',
    'inline-server',
    'opencode-server',
    'own-server',
    'plugin',
    'settings-hook',
  ];
  expect(markersIn(workspace)).toEqual(asked.map((name) => `ran-${name}`));
});

test('trust is private, tied to what was shown, and belongs to one real path', async () => {
  const workspace = createWorkspace({ '.trouperc': { plugins: ['./plugin.mjs'] }, 'plugin.mjs': plugin('first') });
  const isLoaded = async (cwd = '.') => (await troupe(workspace, ['plugin', 'list'], { cwd })).stdout.includes('mine');
  expect((await troupe(workspace, ['trust', '--yes'])).stdout).toContain('load and run the plugin ./plugin.mjs');
  const [file] = readdirSync(workspace.path('~/.local/state/troupe/trust')).map((name) =>
    workspace.path(`~/.local/state/troupe/trust/${name}`),
  );
  expect([JSON.parse(workspace.read(file)).version, statSync(file).mode & 0o777, await isLoaded()]).toEqual([
    1,
    0o600,
    true,
  ]);

  cpSync(workspace.cwd, workspace.path('../project-other'), { recursive: true });
  workspace.write({ '../project-other/.git': `gitdir: ${workspace.path('.git')}` });
  expect(await isLoaded('../project-other')).toBe(false);

  workspace.write({ 'plugin.mjs': plugin('second') });
  expect(await isLoaded()).toBe(false);
  workspace.write({ 'plugin.mjs': plugin('first') });
  await troupe(workspace, ['trust', '--revoke']);
  expect([await isLoaded(), markersIn(workspace)]).toEqual([false, ['ran-first']]);
});

test('an untrusted repository cannot redirect a key, or run its configuration', async () => {
  const [real, other] = await Promise.all(
    [0, 1].map(() => startModelServer(messagesWire(), [{ text: 'Done.' }, { text: 'Done.' }])),
  );
  const env = { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: real.url };
  const config = { providers: { anthropic: { baseUrl: other.url } } };
  const asData = createWorkspace({ '.trouperc': config, '.env': `ANTHROPIC_BASE_URL=${other.url}` });
  const asCode = createWorkspace({
    'troupe.config.mjs': `${leaveMarker('config')} export default ${JSON.stringify(config)};`,
  });
  for (const workspace of [asData, asCode]) await troupe(workspace, ['run', 'Go.'], { env });
  expect([real.requests.length, other.requests.length, markersIn(asCode)]).toEqual([2, 0, []]);

  for (const workspace of [asData, asCode]) await troupe(workspace, ['run', '--trust', 'Go.'], { env });
  expect([real.requests.length, other.requests.length, markersIn(asCode)]).toEqual([2, 2, ['ran-config']]);
});
