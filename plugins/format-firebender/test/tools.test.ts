import { describe, expect, test } from '@jest/globals';
import { slots } from '@troupejs/core';
import { call, testPlugin } from '@troupejs/testing';
import { open, scout } from './support.ts';

const READING = ['read_file', 'list_dir', 'grep_search', 'file_search', 'web_search'];
const SERVERS = {
  '~/.firebender/firebender.json': {
    mcpServers: { db: { command: 'a' }, db_old: { command: 'b' }, ci: { command: 'c' } },
  },
};

describe('tools', () => {
  test.each([
    ['read', [...READING, 'glob', 'definition', 'usages', 'hover', 'diagnostics']],
    ['edit', ['edit_file', 'delete_file', 'patch', 'rename']],
    ['execution', ['run_terminal_cmd', 'job_output', 'job_kill', 'skill']],
    ['other', ['todo_write', 'todo_read', 'ask_user']],
    ['edit_file', ['edit_file']],
    ['[Read_File, other]', ['read_file', 'todo_write', 'todo_read', 'ask_user']],
    ['""', []],
  ])('tools: %s gives %j', async (tools, expected) => {
    expect((await scout(`tools: ${tools}`)).childTools('scout').sort()).toEqual(expected.sort());
  });

  test('omitted, it is every tool and MCP, but only the agent on top delegates', async () => {
    const project = await scout('', { mcp: ['ci/get'] });
    const asChild = project.childTools('scout', []);
    expect(asChild).toEqual(
      expect.arrayContaining([...READING, 'edit_file', 'delete_file', 'run_terminal_cmd', 'mcp_ci_get']),
    );
    expect(project.tools('scout').filter((tool) => !asChild.includes(tool))).toEqual(['task']);
  });

  test('an agent with a list may delegate from the top, and caps its children', async () => {
    const project = await scout('tools: read_file');
    expect([
      project.tools('scout'),
      project.agent('scout').delegation.capsChildren,
      project.agent('write').delegation.capsChildren,
    ]).toEqual([['read_file', 'task'], 'always', undefined]);
  });

  test('the named tools list, search by pattern and by fuzzy path, create, change and delete', async () => {
    const calls = [
      call('edit_file', { path: 'src/user-store.kt', content: 'val a = 1' }),
      call('edit_file', { path: 'src/user-store.kt', old_string: '1', new_string: '22' }),
      call('grep_search', { query: '\\d{2}', include: '*.kt' }),
      call('file_search', { query: 'usrstore' }),
      call('list_dir', { path: 'src' }),
      call('delete_file', { path: 'src/user-store.kt' }),
    ];
    const project = await scout('', { script: [...calls, 'Done.'] });
    const { results } = await project.run({ agent: 'scout', permissions: { mode: 'full-access' } });
    expect(results.slice(2, 5).map(({ text }) => text)).toEqual([
      expect.stringContaining('val a = 22'),
      expect.stringContaining('user-store.kt'),
      expect.stringContaining('user-store.kt'),
    ]);
    expect([results.some(({ isError }) => isError), project.workspace.exists('src/user-store.kt')]).toEqual([
      false,
      false,
    ]);
  });
});

describe('MCP tools', () => {
  test('named ones are the only ones', async () => {
    const project = await scout(
      'tools: read, mcp_ci_get, mcp_gone_get',
      { mcp: ['ci/get', 'ci/drop', 'db/get'] },
      SERVERS,
    );
    expect([project.tools('scout').filter((tool) => tool.startsWith('mcp')), project.codes]).toEqual([
      ['mcp_ci_get'],
      ['unknown-server'],
    ]);
  });

  test('read reaches every server, and asks for a tool that may write, even with full access', async () => {
    const project = await scout('tools: read', { mcp: ['ci/get', 'ci/drop'] });
    expect([
      (await project.attempt('scout', 'mcp_ci_get')).outcome,
      (await project.attempt('scout', 'mcp_ci_drop')).outcome,
    ]).toEqual(['ran', 'asked']);
  });

  test('a name that fits tools of two servers runs neither', async () => {
    const twin = {
      name: 'mcp_db_old_get_2',
      description: '',
      parameters: { type: 'object' },
      can: ['mcp'],
      mcp: { server: 'db', tool: 'old_get', spelled: 'mcp_db_old_get' },
      run: () => 'ran',
    };
    const plugins = [testPlugin('twin', (host) => host.add(slots.toolSource, () => ({ tools: async () => [twin] })))];
    const outcome = async (options) =>
      (
        await (
          await scout('tools: mcp_db_old_get', { mcp: ['db_old/get'], ...options }, SERVERS)
        ).attempt('scout', 'mcp_db_old_get')
      ).outcome;
    expect([await outcome({ plugins }), await outcome({})]).toEqual(['refused', 'ran']);
  });
});

describe('modes', () => {
  test('Read and Ask only read, Plan also keeps to-dos, and Write edits and runs', async () => {
    const project = await open({}, { mcp: ['ci/get'] });
    expect(['read', 'ask', 'plan'].map((mode) => project.childTools(mode))).toEqual([
      READING,
      READING,
      [...READING, 'todo_write', 'todo_read', 'ask_user'],
    ]);
    expect(project.tools('write')).toEqual(expect.arrayContaining([...READING, 'edit_file', 'run_terminal_cmd']));
  });

  const auto = (mode) =>
    open(
      {},
      {
        settings: { models: { small: 'scripted/tiny' } },
        script: {
          mode,
          '*': [
            call('edit_file', { path: 'a', content: '' }),
            'Done.',
            call('edit_file', { path: 'b', content: '' }),
            'Done.',
          ],
        },
      },
    );
  const request = { agent: 'auto', permissions: { mode: 'full-access' } };

  test('Auto has a small model choose for each message, and shows its reason', async () => {
    const project = await auto(['**Write**: it asks for a file.', 'Read: it is a question.']);
    const [first, second] = [await project.run(request), await project.run({ permissions: request.permissions })];
    expect([...first.notices, ...second.notices]).toEqual([
      'Auto chose Write: it asks for a file.',
      'Auto chose Read: it is a question.',
    ]);
    expect([project.requests[0].model.id, project.workspace.exists('a'), project.workspace.exists('b')]).toEqual([
      'tiny',
      true,
      false,
    ]);
  });

  test.each([['I would write something.'], [{ error: 'Down.' }]])(
    'Auto takes Read when the choice is %j',
    async (reply) => {
      const project = await auto([reply]);
      expect((await project.run(request)).notices).toEqual([
        expect.stringContaining('Auto chose Read: the choice failed'),
      ]);
      expect(project.workspace.exists('a')).toBe(false);
    },
  );
});
