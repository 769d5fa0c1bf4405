import { describe, expect, test } from '@jest/globals';
import { thirdParty } from '#test/formats';
import { call } from '@troupejs/testing';
import { scout } from './support.ts';

const ELEVEN = ['bash', 'read', 'write', 'edit', 'list', 'glob', 'grep', 'webfetch', 'task', 'todowrite', 'todoread'];
const GLOBAL = '~/.config/opencode/opencode.json';
const lacks = (project) => project.tools('build').filter((tool) => !project.childTools('scout').includes(tool));
const running = async (project, lines, request = {}) => {
  const found = [];
  for (const command of lines) found.push((await project.attempt('scout', 'bash', { command }, request)).outcome);
  return found;
};

describe('tools', () => {
  test('with no map an agent has the eleven tools, and as a child it delegates only where its file says so', async () => {
    const project = await scout('');
    expect(project.tools('scout')).toEqual(expect.arrayContaining(ELEVEN));
    expect(ELEVEN.filter((tool) => !project.childTools('scout', []).includes(tool))).toEqual(['task']);
    expect((await scout('permission: { task: allow }')).childTools('scout', [])).toContain('task');
  });

  test.each([
    ['tools: { read: true }', ['task', 'question']],
    ['tools: { Bash: false, task: "false" }', ['bash', 'task', 'question']],
    ['tools: { "todo*": false, question: true }', ['task', 'todowrite', 'todoread']],
    ['tools: { write: false, edit: false }', ['write', 'edit', 'task', 'patch', 'question']],
    ['permission: { edit: deny, question: allow }', ['write', 'edit', 'task', 'patch']],
    ['permission: { write: deny }', ['write', 'task', 'question']],
    ['permission: { bash: { "git *": allow, "*": deny } }', ['bash', 'task', 'question']],
    ['tools: { bash: false }\npermission: { bash: allow }', ['bash', 'task', 'question']],
    [
      'permission: { bash: deny }\npermissions: [{ action: shell, effect: allow }, { action: subagent, effect: deny }]',
      ['bash', 'task', 'question'],
    ],
  ])('%j takes away %j', async (fields, tools) => {
    expect(lacks(await scout(fields))).toEqual(tools);
  });

  test.each(['tools: { "*": false, read: true, grep: true }', 'permission: { "*": deny, read: allow, grep: allow }'])(
    '%s leaves only those',
    async (fields) => {
      const project = await scout(
        fields,
        { mcp: ['db/get'], plugins: [thirdParty('peek', ['read'])] },
        { 'a.txt': 'alpha' },
      );
      expect(project.tools('scout')).toEqual(['read', 'grep']);
      expect((await project.attempt('scout', 'grep', { pattern: 'al.ha' })).text).toContain('alpha');
    },
  );

  test.each(['tools: Read, Grep', 'tools: [read, grep]'])(
    '%s is read as an allow-list, with a warning',
    async (fields) => {
      const project = await scout(fields);
      expect([project.tools('scout'), project.codes]).toEqual([['read', 'grep'], ['foreign-syntax']]);
    },
  );

  test('write and edit are two switches, whichever tool tries', async () => {
    const patchText = (line) => ({ patchText: `*** Begin Patch\n${line}\n*** End Patch` });
    const outcomes = async (fields) => {
      const project = await scout(fields, {}, { 'old.txt': 'a\n' });
      expect(project.codes).toEqual(['half-read-only']);
      return [
        (await project.attempt('scout', 'patch', patchText('*** Add File: new.txt\n+a'))).outcome,
        (await project.attempt('scout', 'patch', patchText('*** Delete File: old.txt'))).outcome,
      ];
    };
    expect(await outcomes('tools: { write: false }')).toEqual(['refused', 'ran']);
    expect(await outcomes('tools: { edit: false }')).toEqual(['ran', 'refused']);
  });

  test('MCP tools are on for all, a wildcard turns a server off, and an agent can turn it back on', async () => {
    const mcpOf = async (fields) =>
      (await scout(fields, { mcp: ['tracker/get', 'db/get'] }, { [GLOBAL]: { tools: { 'tracker_*': false } } }))
        .tools('scout')
        .filter((tool) => tool.endsWith('_get'));
    expect([
      await mcpOf(''),
      await mcpOf('tools: { "tracker_*": true }'),
      await mcpOf('permission: { "db_*": deny }'),
    ]).toEqual([['db_get'], ['tracker_get', 'db_get'], []]);
  });

  test.each([
    [
      'bash',
      { command: 'ls', timeout: 5, workdir: 'a', description: 'd' },
      { shell: { command: 'ls', timeout_ms: 5, cwd: 'a' } },
    ],
    ['task', { subagent_type: 'a', description: 'd' }, { delegate: { agent: 'a', prompt: 'd' } }],
    [
      'task',
      { subagent_type: 'a', description: 'd', prompt: 'p', task_id: 't' },
      { delegate: { agent: 'a', prompt: 'p', name: 't' } },
    ],
    [
      'webfetch',
      { url: 'http://127.0.0.1/', timeout: 2 },
      { web_fetch: { url: 'http://127.0.0.1/', timeout_ms: 2000 } },
    ],
    ['lsp', { operation: 'hover', filePath: 'a', line: 1, character: 2 }, { hover: { path: 'a', line: 1, column: 2 } }],
  ])('%s %j becomes the canonical call', async (tool, input, canonical) => {
    expect(JSON.parse((await (await scout('')).attempt('scout', tool, input)).text)).toEqual(canonical);
  });
});

describe('permission', () => {
  test('the last match decides, however general, and one denied part denies the line', async () => {
    const rules = (text) => scout(`permission: { bash: { ${text} } }`, { trusted: true });
    expect(await running(await rules('"git *": allow, "*": ask'), ['git log'])).toEqual(['asked']);
    expect(
      await running(await rules('"*": ask, "git *": allow, "rm *": deny'), ['git', 'git log; ls', 'git log; rm a']),
    ).toEqual(['ran', 'asked', 'refused']);
  });

  test('a pattern that looks like a number keeps its written place', async () => {
    expect(
      await running(await scout('permission: { bash: { "*": allow, "7": deny } }', { trusted: true }), ['7', 'ls']),
    ).toEqual(['refused', 'ran']);
  });

  test('the defaults approve nothing in advance', async () => {
    expect(await running(await scout('tools: { bash: true }', { trusted: true }), ['touch a'])).toEqual(['asked']);
  });

  test.each([
    ['permission: { bash: allow }', true, 'ran'],
    ['permission: { bash: allow }', false, 'refused'],
    ['permission: { bash: ask }', false, 'refused'],
    ['tools: { bash: true }', true, 'refused'],
  ])('against the user’s deny, %s (trusted: %s) is %s', async (fields, trusted, outcome) => {
    const project = await scout(fields, { trusted }, { [GLOBAL]: { permission: { bash: { 'rm *': 'deny' } } } });
    expect(await running(project, ['rm a'])).toEqual([outcome]);
  });

  test.each(['permission', 'permissions'])(
    'an allow under %s that cannot approve still lifts its own file’s deny',
    async (key) => {
      const project = await scout(`${key}: { bash: { "*": deny, "git *": allow } }`, {
        trusted: key === 'permissions',
      });
      expect(await running(project, ['git log', 'ls'])).toEqual(['asked', 'refused']);
    },
  );

  test('a merged entry changes a rule in its place, so a later deny still holds', async () => {
    const lower = { [GLOBAL]: { agent: { scout: { permission: { bash: { '*': 'ask', 'rm *': 'deny' } } } } } };
    expect(
      await running(await scout('permission: { bash: { "*": allow } }', { trusted: true }, lower), ['ls', 'rm a']),
    ).toEqual(['ran', 'refused']);
  });

  test('.env files and outside paths ask by default, in every mode', async () => {
    const project = await scout('', {}, { '.env': '', 'app/.env.local': '', '.env.example': '', '~/notes.txt': '' });
    const found = [];
    for (const filePath of ['.env', 'app/.env.local', '.env.example', '~/notes.txt'])
      found.push((await project.attempt('scout', 'read', { filePath })).outcome);
    expect(found).toEqual(['asked', 'asked', 'ran', 'asked']);
  });

  test('external_directory opens a folder under ~ for reading, and no further', async () => {
    const project = await scout(
      'permission: { external_directory: { "~/notes/*": allow } }',
      { trusted: true },
      { '~/notes/a/b.txt': '' },
    );
    expect((await project.attempt('scout', 'read', { filePath: '~/notes/a/b.txt' }, {})).outcome).toBe('ran');
    expect((await project.attempt('scout', 'write', { filePath: '~/notes/c.txt', content: '' }, {})).outcome).toBe(
      'asked',
    );
  });

  test('a denied folder is kept from read and from grep', async () => {
    const project = await scout('permission: { read: { "drafts/*": deny } }', {}, { 'drafts/deep/a.txt': 'secret' });
    expect((await project.attempt('scout', 'read', { filePath: 'drafts/deep/a.txt' })).outcome).toBe('refused');
    expect((await project.attempt('scout', 'grep', { pattern: 'secret' })).text).not.toContain('a.txt');
  });

  test.each([
    ['', 1],
    ['permission: { doom_loop: allow }', 0],
  ])('with %j a third identical call is held %i times', async (fields, held) => {
    const project = await scout(fields, { trusted: true, script: [call('list'), call('list'), call('list'), 'Done.'] });
    expect((await project.run({ agent: 'scout' })).receipt.denials).toHaveLength(held);
  });

  test.each(['{ "permission": { "bash": ', '{ "permission": { "bash": "never" } }'])(
    'while the configuration is %s, every call asks',
    async (config) => {
      expect(
        await running(await scout('', {}, { 'opencode.json': config }), ['ls'], {
          permissions: { mode: 'full-access' },
        }),
      ).toEqual(['asked']);
    },
  );
});
