import { describe, expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { agentFile, open, scout } from './support.ts';

const GLOBAL = '~/.config/opencode';

describe('where agents live', () => {
  test('the path names an agent, in either folder, and other extensions are not agents', async () => {
    const project = await open({
      '.opencode/agents/db/locks.md': agentFile(),
      '.opencode/agent/a.md': agentFile('name: Renamed'),
      '.opencode/agent/b.txt': agentFile(),
      '.opencode/modes/focus.md': agentFile(),
      [`${GLOBAL}/agent/mine.md`]: agentFile(),
    });
    expect(project.statuses.sort()).toEqual([
      'opencode:db/locks project loaded',
      'opencode:focus project loaded',
      'opencode:mine user loaded',
      'opencode:renamed project loaded',
    ]);
    expect([project.agent('focus').mode, project.agent('mine').mode]).toEqual(['primary', 'all']);
  });

  test('the body replaces the base prompt, and AGENTS.md still follows', async () => {
    const project = await scout('', {}, { [`${GLOBAL}/AGENTS.md`]: 'Be terse.' });
    await project.run({ agent: 'scout' });
    expect(project.requests[0].system).toMatch(/^Do the job\.[^]*Be terse\./);
  });

  test('a project file replaces a global one whole, and says what restriction is lost', async () => {
    const project = await scout(
      '',
      {},
      { [`${GLOBAL}/agent/scout.md`]: agentFile('temperature: 1\ntools: { bash: false }') },
    );
    expect(project.statuses).toEqual(['opencode:scout project loaded', 'opencode:scout user shadowed']);
    expect([project.agent('scout').sampling, project.messages]).toEqual([
      undefined,
      expect.stringContaining('bash: false'),
    ]);
  });

  test('configuration entries merge field by field, under the Markdown file of their scope', async () => {
    const entry = (fields) => JSON.stringify({ agent: { scout: fields } });
    const project = await scout(
      'color: primary',
      { env: { OPENCODE_CONFIG: '~/extra.json', OPENCODE_CONFIG_CONTENT: entry({ steps: 4 }) } },
      {
        [`${GLOBAL}/opencode.json`]: entry({ model: 'a/global', temperature: 0.1, top_p: 0.1, steps: 1 }),
        '~/extra.json': entry({ model: 'a/extra', top_p: 0.2 }),
        'opencode.jsonc': '{ // ours\n "agent": { "scout": { "model": "a/project", "color": "info", }, }, }',
      },
    );
    expect(project.agent('scout')).toMatchObject({
      model: 'a/project',
      color: 'primary',
      maxTurns: 4,
      summarizeAtLimit: true,
      sampling: { temperature: 0.1, topP: 0.2 },
    });
  });

  test('a configuration’s references are replaced, and a Markdown file’s are not', async () => {
    const files = {
      'opencode.json': { agent: { a: { description: '{env:WHAT}{env:UNSET}', prompt: '{file:./p.txt}' } } },
      'p.txt': ' Prompt.\n',
      '.opencode/agent/b.md': agentFile('', '{env:WHAT}'),
    };
    const project = await open(files, { trusted: true, env: { WHAT: 'Thing' } });
    expect([project.agent('a').description, project.agent('a').prompt, project.agent('b').prompt]).toEqual([
      'Thing',
      'Prompt.',
      '{env:WHAT}',
    ]);
  });

  test.each([
    ['{file:gone.txt}', 'bad file reference'],
    ['{file:~/private.txt}', 'troupe trust'],
    ['{env:HOME}', 'troupe trust'],
  ])('%s in an untrusted project stops only its own agent', async (prompt, reason) => {
    const project = await open({
      'opencode.json': { agent: { a: { prompt }, b: { description: 'B.' } } },
      '~/private.txt': 'private',
    });
    expect(() => project.agent('a')).toThrow(reason);
    expect(project.agent('b').id).toBe('opencode:b');
  });
});

describe('fields', () => {
  test.each([
    'mode: boss',
    'tools: { write: maybe }',
    'tools: { wirte: false }',
    'tools: 3',
    'permission: { bash: perhaps }',
    'permission: { bsah: deny }',
    'permission: "{ edit: deny"',
    'permission:\nedit: deny',
    'steps: -1',
    'disable: perhaps',
    'prompt: [a]',
  ])('%s stops the agent loading', async (field) => {
    expect((await scout(field)).statuses).toEqual(['opencode:scout project rejected']);
  });

  test.each(['temperature: hot', 'hidden: perhaps', 'color: plaid'])('%s is dropped with a warning', async (field) => {
    const project = await scout(field);
    expect([project.statuses, project.codes]).toEqual([['opencode:scout project loaded'], ['invalid-value']]);
  });

  test.each([markdown('mode: all'), 'Only a prompt.'])(
    'without a description it can be picked, but is not offered: %j',
    async (file) => {
      const project = await open({ '.opencode/agent/scout.md': file });
      expect([project.agent('scout').delegation.callable, project.codes]).toEqual([false, ['missing-description']]);
    },
  );

  test('unknown keys and options go to the provider, and a variant sets the effort', async () => {
    const project = await scout('textVerbosity: low\noptions: { seed: 1 }\nvariant: high');
    await project.run({ agent: 'scout' });
    expect(project.requests[0]).toMatchObject({ effort: 'high', options: { textVerbosity: 'low', seed: 1 } });
  });

  test('the configured model applies at the top only, and a bare id warns', async () => {
    const project = await scout(
      '',
      {},
      { 'opencode.json': { model: 'scripted/big' }, '.opencode/agent/bare.md': agentFile('model: haiku') },
    );
    expect((await project.run({ agent: 'scout' })).receipt.model).toBe('scripted/big');
    expect([project.agent('scout').model, project.agent('bare').model, project.codes]).toEqual([
      undefined,
      'haiku',
      ['foreign-syntax'],
    ]);
  });

  test('version 2 keys are read, and its mode defaults to primary', async () => {
    const project = await open({
      'opencode.json': {
        agents: {
          a: {
            description: 'A.',
            system: 'S.',
            model: 'x/y#low',
            hidden: true,
            permissions: [{ action: 'shell', resource: '*', effect: 'deny' }],
          },
        },
      },
    });
    expect(project.agent('a')).toMatchObject({
      mode: 'primary',
      prompt: 'S.',
      model: 'x/y',
      effort: 'low',
      delegation: { callable: false },
    });
    expect(project.tools('a')).not.toContain('bash');
  });

  test('commands get OpenCode’s markers', async () => {
    expect((await scout('')).agent('scout').shellEnv).toEqual({
      OPENCODE: '1',
      AGENT: '1',
      OPENCODE_PID: String(process.pid),
    });
  });
});

describe('choosing', () => {
  test.each([
    [{ agent: 'scout' }, 'opencode:scout'],
    [{ agent: 'scout', default_agent: 'plan' }, 'opencode:plan'],
    ['{ "default_agent": "plan", oops', 'opencode:plan'],
    [{}, 'test:agent'],
  ])('with %j the default agent is %s', async (config, id) => {
    expect((await scout('', {}, { 'opencode.json': config })).agent().id).toBe(id);
  });

  test('an unknown name and a subagent are errors, and nothing runs in their place', async () => {
    const project = await scout('mode: subagent');
    await expect(project.run({ agent: 'nobody' })).rejects.toThrow('agent "nobody" not found');
    await expect(project.run({ agent: 'scout' })).rejects.toThrow('agent "scout" is a subagent, not a primary agent');
    expect(project.requests).toEqual([]);
  });

  test('a definition with a built-in’s name adjusts it, and can disable it', async () => {
    const project = await open({
      'opencode.json': { agent: { explore: { model: 'a/b' }, general: { disable: true }, title: { model: 'a/b' } } },
    });
    expect([
      project.agent('explore').mode,
      project.childTools('explore'),
      project.tools('title'),
      project.codes,
    ]).toEqual(['subagent', ['bash', 'read', 'list', 'glob', 'grep', 'webfetch', 'websearch'], [], []]);
    expect(() => project.agent('general')).toThrow('disabled');
  });

  test('plan writes only its plans and keeps the shell, and general has no to-dos', async () => {
    const project = await open({});
    const write = async (filePath) => (await project.attempt('plan', 'write', { filePath, content: '' })).outcome;
    expect([await write('.opencode/plans/a.md'), await write('a.md')]).toEqual(['ran', 'refused']);
    expect(project.tools('plan')).toContain('bash');
    expect(project.tools('default').filter((tool) => !project.childTools('general').includes(tool))).toEqual([
      'task',
      'todowrite',
      'todoread',
      'question',
    ]);
  });

  test('plan passes its denials down, as does a child that does not name task', async () => {
    const project = await scout(
      '',
      {},
      { '.opencode/agent/boss.md': agentFile('permission: { task: { "*": deny, worker: allow } }') },
    );
    const caps = ['plan', 'scout', 'boss'].map((name) => project.agent(name).delegation.capsChildren);
    expect(caps).toEqual(['always', 'as-child', undefined]);
    expect(project.agent('boss').delegation.named).toEqual(['worker']);
  });
});

describe('MCP servers', () => {
  test('local and remote entries are read, in either version’s place', async () => {
    const mcp = {
      a: { type: 'local', command: ['run', '{env:ARG}'], environment: { A: '1' }, timeout: 500 },
      servers: { b: { type: 'remote', url: 'http://127.0.0.1:1', oauth: false, disabled: true } },
    };
    expect(
      (await (await open({ [`${GLOBAL}/opencode.json`]: { mcp } }, { env: { ARG: 'x' } })).servers()).servers,
    ).toMatchObject([
      { name: 'a', startupTimeoutMs: 500, transport: { type: 'stdio', command: 'run', args: ['x'], env: { A: '1' } } },
      { name: 'b', off: 'disabled', transport: { type: 'auto', oauth: false } },
    ]);
  });

  test('a project can always switch a server off, and on only when trusted', async () => {
    const files = {
      [`${GLOBAL}/opencode.json`]: { mcp: { a: { command: ['a'] }, b: { command: ['b'], enabled: false } } },
      'opencode.json': { mcp: { a: { enabled: false }, b: { enabled: true }, c: { command: ['c'] } } },
    };
    const states = async (trusted) => (await (await open(files, { trusted })).servers()).servers.map(({ off }) => off);
    expect([await states(false), await states(true)]).toEqual([
      ['disabled', 'disabled', 'untrusted'],
      ['disabled', undefined, undefined],
    ]);
  });
});
