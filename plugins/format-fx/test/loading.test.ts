import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { openProject } from '#test/formats';
import { agentFlagSlot } from '@troupejs/kit/contracts';
import { createWorkspace, record } from '@troupejs/testing';
import fx from '../src/index.ts';
import { open, profile, scout } from './support.ts';

const select = (project, name) => project.runtime.get(agentFlagSlot).select(name, project.catalog);

describe('lookup', () => {
  test('home beats the repository, which beats a built-in, and the winner is taken whole', async () => {
    const project = await open({
      '~/.fx/agents/agent/profile.json': profile(),
      '.fx/agents/agent/profile.json': profile({ model: 'a/b' }),
      '.fx/agents/main/profile.json': profile(),
    });
    expect(project.statuses).toEqual(['fx:agent user loaded', 'fx:agent project shadowed', 'fx:main project loaded']);
    expect([project.agent('fx:agent').model, project.agent('main').source.scope]).toEqual([undefined, 'project']);
  });

  test('a folder without profile.json is passed over, and a broken profile ends the lookup', async () => {
    const project = await open({
      '~/.fx/agents/a/prompt.md': '',
      '.fx/agents/a/profile.json': profile(),
      '~/.fx/agents/b/profile.json': '{',
      '.fx/agents/b/profile.json': profile(),
    });
    expect(select(project, 'a')).toBe('fx:a');
    expect(() => select(project, 'b')).toThrow("profile 'b': profile.json is not valid JSON");
  });

  test('an unknown name lists the profiles that load, in order', async () => {
    const project = await open({
      '.fx/agents/changelog/profile.json': profile(),
      '.fx/agents/broken/profile.json': {},
    });
    expect(() => select(project, 'chnagelog')).toThrow(
      new Error("fx: no profile named 'chnagelog'. Profiles: agent, changelog, main"),
    );
  });

  test('a folder whose name breaks the rule is reported, and is no profile', async () => {
    const project = await open({
      '.fx/agents/Big Name/profile.json': profile(),
      '.fx/agents/a_1-b/profile.json': profile(),
    });
    expect([project.statuses, project.codes]).toEqual([['fx:a_1-b project loaded'], ['invalid-name']]);
  });

  test.each([
    ['~', false, 'fx:main'],
    ['.', true, 'fx:main'],
    ['.', false, 'test:agent'],
  ])('with a main in %s (trusted: %s) the default agent is %s', async (folder, trusted, id) => {
    expect((await open({ [`${folder}/.fx/agents/main/profile.json`]: profile() }, { trusted })).agent().id).toBe(id);
  });

  test('enabled mods come between home and the repository, and a name in two is an error', async () => {
    const files = Object.fromEntries(
      [
        '~/.fx/mods/a/agents/one',
        '~/.fx/mods/a/agents/two',
        '~/.fx/mods/b/agents/two',
        '~/.fx/mods/off/agents/three',
        '.fx/agents/one',
      ].map((folder) => [`${folder}/profile.json`, profile()]),
    );
    expect((await openProject([fx, { mods: ['a', 'b'] }], files)).statuses).toEqual([
      'fx:one plugin loaded',
      'fx:two plugin rejected',
      'fx:two plugin rejected',
      'fx:one project shadowed',
    ]);
  });
});

describe('links and file types', () => {
  function linked(link, target) {
    const workspace = createWorkspace({
      '~/dots/x/profile.json': profile(),
      '~/dots/x/prompt.md': 'Outside.',
      'shared/prompt.md': 'Inside.',
      '.fx/agents/a/profile.json': profile(),
      '~/.fx/agents/h/profile.json': profile(),
    });
    symlinkSync(workspace.path(target), workspace.path(link));
    return open({}, { workspace, trusted: true });
  }

  test.each([
    ['.fx/agents/a/prompt.md', '~/dots/x/prompt.md', 'a', /cannot read .*a\/prompt\.md: it links to a file outside/],
    ['.fx/agents/x', '~/dots/x', 'x', /cannot read .*x\/profile\.json: it links to a file outside/],
    ['~/.fx/agents/h/prompt.md', '~/dots', 'h', /cannot read .*h\/prompt\.md: it is not a regular file/],
  ])('%s leading to %s is refused, even when trusted', async (link, target, name, reason) => {
    const project = await linked(link, target);
    expect(() => project.agent(name)).toThrow(reason);
  });

  test('a link that stays inside is fine, and a home profile may link anywhere', async () => {
    expect((await linked('.fx/agents/a/prompt.md', 'shared/prompt.md')).agent('a').prompt).toBe('Inside.');
    expect((await linked('~/.fx/agents/x', '~/dots/x')).agent('x').prompt).toBe('Outside.');
  });

  test('a pipe is refused without being opened', async () => {
    const workspace = createWorkspace({ '~/.fx/agents/a/prompt.md': '' });
    execFileSync('mkfifo', [workspace.path('~/.fx/agents/a/profile.json')]);
    expect((await open({}, { workspace })).messages).toMatch(/^profile 'a': cannot read .*not a regular file/);
  });
});

describe('profile.json', () => {
  test.each([
    [{ description: undefined }, "profile 'scout' needs a description"],
    [{ effort: 'turbo' }, "profile 'scout': unknown effort 'turbo'"],
    [{ effort: 'High' }, "profile 'scout': unknown effort 'High'"],
    [{ permission_mode: 'loose' }, "profile 'scout': unknown permission_mode 'loose'"],
    [{ prompt: 'Be brief.' }, "profile 'scout': prompt must be 'append' or 'replace'"],
    [{ tools: 'shell' }, "profile 'scout': tools must be a list of names"],
    [{ tools: ['x'.repeat(257)] }, "profile 'scout': tools must be a list of names"],
    [{ mcp_servers: null }, "profile 'scout': mcp_servers must be a list of names"],
    [{ model: '' }, "profile 'scout': model must be a non-empty string"],
  ])('%j stops the profile loading', async (fields, message) => {
    const project = await scout(fields);
    expect(() => project.agent('scout')).toThrow(message);
  });

  test.each([
    ['profile.json', '{ "description": "A", }', 'not valid JSON'],
    ['profile.json', '{ "description": "A", "tools": [], "tools": ["*"] }', 'given twice'],
    ['profile.json', JSON.stringify(profile({ pad: 'x'.repeat(65536) })), '64 KiB'],
    ['prompt.md', 'x'.repeat(256 * 1024 + 1), '256 KiB'],
  ])('a faulty %s is refused (%#)', async (file, text, reason) => {
    expect((await scout({}, {}, { [`~/.fx/agents/scout/${file}`]: text })).messages).toContain(reason);
  });

  test('unknown keys are ignored, and each absent key is inherited', async () => {
    const project = await scout({ emoji: 'x', effort: 'adaptive' });
    expect(project.agent('scout')).toMatchObject({
      mode: 'all',
      effort: 'auto',
      model: undefined,
      permissionMode: undefined,
      tools: { base: 'inherit' },
      mcp: { base: 'inherit' },
      ignored: [{ key: 'emoji' }],
    });
    expect(project.codes).toEqual([]);
  });

  test.each([
    [{}, ' Mine.\n', /^You[^]+\n\nMine\.\n/],
    [{ prompt: 'replace' }, 'Mine.', /^Mine\./],
    [{ prompt: 'replace' }, ' \n', /^You/],
  ])('with %j the prompt %j gives %s', async (fields, prompt, system) => {
    const project = await scout(fields, {}, { '~/.fx/agents/scout/prompt.md': prompt });
    await project.run({ agent: 'scout' });
    expect(project.requests[0].system).toMatch(system);
  });

  test('the built-in agent takes its starter’s prompt and tools', async () => {
    const project = await scout({ tools: ['read_file'] }, {}, { '~/.fx/agents/scout/prompt.md': 'Mine.' });
    let child: Promise<unknown> | undefined;
    await project.run({
      agent: 'scout',
      onEvent: ({ type }, parent) =>
        type === 'usage' && (child ??= record(project.runtime.open(), { agent: 'fx:agent', parent })),
    });
    await child;
    expect(project.requests[1]).toMatchObject({
      agent: 'fx:agent',
      system: expect.stringContaining('Mine.'),
      tools: [{ name: 'read_file' }],
    });
  });
});

describe('settings', () => {
  const write = async (project) =>
    (await project.attempt('scout', 'write_file', { path: 'a', content: '' }, {})).outcome;

  test('a home profile sets its mode, and a repository’s is ignored, looser, stricter or invalid', async () => {
    const shared = (permission_mode, options?) =>
      open({ '.fx/agents/scout/profile.json': profile({ permission_mode }) }, { trusted: true, ...options });
    expect(await write(await scout({ permission_mode: 'yolo' }))).toBe('ran');
    expect(await write(await shared('full-access'))).toBe('asked');
    expect(await write(await shared('ask', { env: { FX_PERMISSION_MODE: 'full-access' } }))).toBe('ran');
    expect((await shared(7)).statuses).toEqual(['fx:scout project loaded']);
  });

  test('the flag beats FX_MODEL, which beats the profile, which beats the settings', async () => {
    const model = async (fields, env, request = {}) => {
      const project = await scout(
        fields,
        { env },
        { '~/.fx/settings.json': { model: 'scripted/settings' }, '.fx.json': { model: 'scripted/repository' } },
      );
      return (await project.run({ agent: 'scout', ...request })).receipt.model;
    };
    const [own, env] = [{ model: 'scripted/own' }, { FX_MODEL: 'scripted/env' }];
    expect([
      await model(own, env, { model: 'scripted/flag' }),
      await model(own, env),
      await model(own, {}),
      await model({}, {}),
    ]).toEqual(['flag', 'env', 'own', 'settings'].map((id) => `scripted/${id}`));
  });

  test('the workspace’s own settings beat the general ones, and .fx.json only limits steps', async () => {
    const workspace = createWorkspace();
    const files = {
      '~/.fx/settings.json': { effort: 'low', workspaces: { [workspace.cwd]: { effort: 'high' } } },
      '.fx.json': { max_agent_steps: 7, permission_mode: 'full-access' },
    };
    const { origins: _, ...asTop } = (await scout({}, { workspace }, files)).agent('scout').asTop;
    expect(asTop).toEqual({ effort: 'high', maxTurns: 7 });
  });

  test('the user’s permission rules hold, last match winning', async () => {
    const project = await scout(
      {},
      {},
      { '~/.fx/settings.json': { permission: { bash: { '*': 'deny', 'git *': 'allow' } } } },
    );
    const run = async (command) =>
      (await project.attempt('scout', 'shell', { request: { action: 'run', command } }, {})).outcome;
    expect([await run('git log'), await run('ls')]).toEqual(['ran', 'refused']);
  });

  test('home servers come first, with headers from variables, and the workspace’s wait for trust', async () => {
    const files = {
      '~/.fx/mcp.json': {
        mcp: {
          a: {
            type: 'http',
            url: 'http://127.0.0.1:1',
            bearer_token_env: 'TOKEN',
            header_env: { 'X-Team': 'TEAM' },
            required: true,
          },
        },
      },
      '.mcp.json': { mcpServers: { a: { command: 'a' } } },
    };
    expect((await (await open(files, { env: { TOKEN: 'made-up', TEAM: 't' } })).servers()).servers).toMatchObject([
      {
        required: true,
        startupTimeoutMs: 30000,
        transport: { headers: { Authorization: 'Bearer made-up', 'X-Team': 't' } },
      },
      { off: 'untrusted' },
    ]);
  });
});
