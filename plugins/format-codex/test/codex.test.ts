import { describe, expect, test } from '@jest/globals';
import { openProject, thirdParty } from '#test/formats';
import { sandboxSlot } from '@troupejs/kit/contracts';
import subagents from '@troupejs/subagents';
import { call, loaderConformance, testPlugin } from '@troupejs/testing';
import toolsShell from '@troupejs/tools-shell';
import codex from '../src/index.ts';
import { writer } from '../src/writer.ts';

const toml = (settings = '', name = 'it') =>
  `name = "${name}"\ndescription = "Works."\ndeveloper_instructions = """\nDo the job.\nmodel = none\n"""\n${settings}\n`;
const open = (settings: string, files = {}, options?) =>
  openProject(codex, { '.codex/agents/it.toml': toml(settings), ...files }, options);
const adding = (path) => ({ input: `*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch` });
const READ_ONLY = 'sandbox_mode = "read-only"';

test.each(
  loaderConformance({
    plugins: [codex],
    format: 'codex',
    path: (name) => `.codex/agents/${name}.toml`,
    reader: (name) => toml(READ_ONLY, name),
    writer: (name) => toml('sandbox_mode = "workspace-write"', name),
    broken: (name) => toml('sandbox_mode = "readonly"', name),
  }),
)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());

describe('finding agents', () => {
  test("searches subfolders, goes by name, and prefers the project's", async () => {
    const { statuses, agent } = await openProject(codex, {
      '.codex/agents/deep/file.toml': toml('model = "gpt-5.4"\nmodel_reasoning_effort = "high"'),
      '~/.codex/agents/it.toml': toml(),
    });
    expect(statuses).toEqual(['codex:it project loaded', 'codex:it user shadowed']);
    expect(agent('it')).toMatchObject({ model: 'gpt-5.4', effort: 'high', origins: { model: { line: 7 } } });
  });

  test('runs neither of two namesakes in one folder', async () => {
    const { statuses } = await open('', { '.codex/agents/twin.toml': toml(READ_ONLY) });
    expect(statuses).toEqual(['codex:it project rejected', expect.not.stringContaining('loaded')]);
  });

  test('a file that is not TOML keeps its name from a namesake', async () => {
    const files = { '.codex/agents/a.toml': toml('sandbox_mode = read-only'), '~/.codex/agents/it.toml': toml() };
    const { agent, catalog } = await openProject(codex, files);
    expect(() => agent('it')).toThrow(/not valid TOML/);
    expect(catalog.diagnostics).toMatchObject([{ line: 7 }]);
  });

  test('names a pasted no-break space as the cause', async () => {
    expect((await open('sandbox_mode =\u00a0"read-only"')).messages).toContain('no-break space');
  });

  test('reads those that config.toml declares, each once', async () => {
    const { statuses, agent, tools } = await openProject(codex, {
      '.codex/config.toml':
        '[agents]\nmax_threads = 2\n[agents.scout]\ndescription = "Looks."\nconfig_file = "agents/s.toml"\n[agents.lost]\nconfig_file = "no.toml"',
      '.codex/agents/s.toml': READ_ONLY,
    });
    expect(statuses).toEqual(['codex:scout project loaded', 'codex:lost project rejected']);
    expect([agent('scout').description, tools('scout').includes('apply_patch')]).toEqual(['Looks.', false]);
  });

  test.each([
    'sandbox-mode = "read-only"',
    'sandbox = "read-only"',
    'readonly = true',
    'tools = ["read_file"]',
    'default_permissions = "safe"',
    `[mcp_servers.db]\nenabled = false\n${READ_ONLY}`,
    '"__proto__" = 1',
  ])('does not run without the limit that was meant by %j', async (settings) => {
    expect((await open(settings)).statuses).toEqual(['codex:it project rejected']);
  });
});

describe('sandbox_mode', () => {
  const sandbox = (works: boolean) =>
    testPlugin('sandbox', (host) =>
      host.add(sandboxSlot, () => ({
        isAvailable: async () => works,
        confine: async ({ file, args }) => ({ file: '/usr/bin/env', args: ['CONFINED=yes', file, ...args] }),
      })),
    );
  const withShell = (...plugins) => ({ plugins: [toolsShell, ...plugins], real: ['shell', 'job_output', 'job_kill'] });
  const ECHO = { command: 'echo "confined: $CONFINED"' };

  test.each(['read-only', 'workspace-write'])('%s confines commands where it can, and else asks', async (mode) => {
    const attempt = async (...plugins) =>
      (await open(`sandbox_mode = "${mode}"`, {}, withShell(...plugins))).attempt('it', 'shell_command', ECHO);
    const asked = { outcome: 'asked', text: expect.stringContaining('no sandbox is in force') };
    expect(await attempt(sandbox(true))).toMatchObject({ outcome: 'ran', text: expect.stringContaining(': yes') });
    expect([await attempt(sandbox(false)), await attempt()]).toMatchObject([asked, asked]);
  });

  test('a sandbox approves nothing, and vouches for no other tool that runs programs', async () => {
    const { attempt } = await open(READ_ONLY, {}, withShell(sandbox(true), thirdParty('deploy', ['execute'])));
    expect((await attempt('it', 'shell_command', ECHO, {})).outcome).toBe('asked');
    expect((await attempt('it', 'deploy')).outcome).toBe('asked');
  });

  test('workspace-write stops at the workspace, and is the most that a project gets', async () => {
    const { attempt, codes } = await open('sandbox_mode = "danger-full-access"');
    expect(codes).toEqual(['too-loose']);
    expect((await attempt('it', 'apply_patch', adding('new.txt'))).outcome).toBe('ran');
    expect((await attempt('it', 'apply_patch', adding('../new.txt'))).outcome).toBe('refused');
  });

  test.each([READ_ONLY, `profile = "safe"\n[profiles.safe]\n${READ_ONLY}`])(
    'comes from the config %j',
    async (text) => {
      const { attempt } = await open('', { '~/.codex/config.toml': text });
      expect((await attempt('it', 'apply_patch', adding('new.txt'))).outcome).toBe('refused');
    },
  );

  test("a project gets no full access through a profile of the user's either", async () => {
    const { attempt } = await open('', {
      '.codex/config.toml': 'profile = "free"',
      '~/.codex/config.toml': '[profiles.free]\nsandbox_mode = "danger-full-access"',
    });
    expect((await attempt('it', 'apply_patch', adding('../new.txt'))).outcome).toBe('refused');
  });

  test('while config.toml is broken, every call asks', async () => {
    const { attempt } = await open('', { '.codex/config.toml': 'sandbox_mode = read-only' });
    expect((await attempt('it', 'apply_patch', adding('new.txt'))).outcome).toBe('asked');
  });
});

test('settings take tools away', async () => {
  const { tools } = await open(`${READ_ONLY}\nweb_search = "disabled"\n[features]\nshell_tool = false`);
  expect(tools('it')).toEqual(['read_file', 'list_dir', 'grep_files', 'update_plan', 'skill']);
});

test('agents delegate only as deep as max_depth', async () => {
  const spawn = call('spawn_agent', { agent_type: 'it', message: 'Go on.' });
  const options = { plugins: [subagents], real: ['delegate'], script: [spawn, 'Done.'] };
  const { run } = await open('', { '.codex/config.toml': '[agents]\nmax_depth = 2' }, options);
  const { receipt } = await run({ agent: 'it' });
  expect(receipt.children).toMatchObject([
    { children: [], denials: [{ reason: expect.stringContaining('max_depth') }] },
  ]);
});

describe('MCP', () => {
  const config =
    '[mcp_servers.db]\nurl = "https://example.com/"\nbearer_token_env_var = "TOKEN"\ndisabled_tools = ["drop"]';

  test("a project's server gets its token only once it is trusted", async () => {
    const load = async (trusted) =>
      (await (await open('', { '.codex/config.toml': config }, { trusted, env: { TOKEN: 'made-up' } })).servers())
        .servers;
    expect(await load(true)).toMatchObject([
      { off: undefined, excludeTools: ['drop'], transport: { headers: { Authorization: 'Bearer made-up' } } },
    ]);
    expect(await load(false)).toMatchObject([
      { off: 'untrusted', transport: { headers: { Authorization: 'Bearer {env:TOKEN}' } } },
    ]);
  });

  test('an agent narrows the servers that it inherits', async () => {
    const settings = '[mcp_servers.db]\nenabled_tools = ["get"]\n[mcp_servers.wiki]\nenabled = false';
    const { tools } = await open(settings, {}, { mcp: ['db/get', 'db/put', 'wiki/get', 'mail/get'] });
    expect(tools('it').filter((name) => name.startsWith('mcp'))).toEqual(['mcp__db__get', 'mcp__mail__get']);
  });
});

test.each(['Two\nlines, a \\ and """.', `'''\nsandbox_mode = "danger-full-access"`, 'A bell \u0007 and\r\na return.'])(
  'the writer keeps the prompt %j as text',
  async (prompt) => {
    const [{ text }] = await writer.files({
      name: 'it',
      description: '"',
      mode: 'all',
      prompt,
      tools: [],
      servers: [],
    });
    const { agent, tools } = await openProject(codex, { '.codex/agents/it.toml': text });
    expect([agent('it').prompt, agent('it').description]).toEqual([prompt, '"']);
    expect(tools('it')).not.toContain('apply_patch');
  },
);
