import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test } from '@jest/globals';
import { models } from '@troupejs/kit/models';
import { call, createHarness, type Files } from '@troupejs/testing';
import web from '@troupejs/tools-web';
import { BUILT_IN } from '../../runner/src/plugins/first-party.ts';
import { PLUGINS } from '../src/plugins.ts';

/** A call in a format's own words, and text that its result holds only if it worked. */
type Use = [name: string, input: object, proof: string];

const site = createServer(({ url }, response) =>
  response.end(
    url === '/page' ? 'The page.' : JSON.stringify({ results: [{ title: 'A hit', url: 'https://docs.test/' }] }),
  ),
).listen(0, '127.0.0.1');
await once(site, 'listening');
afterAll(() => site.close().closeAllConnections());
const host = `127.0.0.1:${(site.address() as AddressInfo).port}`;
const url = `http://${host}/page`;

const LANGUAGE_SERVER = fileURLToPath(new URL('../../../plugins/tools-code/node_modules/.bin', import.meta.url));
const env = { PATH: `${LANGUAGE_SERVER}:${process.env.PATH}`, SEARXNG_URL: `http://${host}` };
const plugins = [
  ...[...BUILT_IN, ...PLUGINS].filter((plugin) => plugin !== models && plugin !== web),
  [web, { allowPrivate: [host] }] as const,
];

const project = {
  'notes.txt': 'one needle\n',
  'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } },
  'a.ts': 'export const total: string = 1;\n',
  'b.ts': "import { total } from './a';\n",
};

/** Runs the agent named "worker", and expects each of its calls to work. */
async function expectToWork(files: Files, uses: readonly Use[]) {
  const script = { worker: [...uses.map(([name, input]) => call(name, input)), 'Done.'], '*': ['Helped.'] };
  const user = { approve: async () => ({ type: 'once' as const }), answer: async () => ['Blue'] };
  const { run } = createHarness({ plugins, env, user, script, agents: [], files: { ...project, ...files } });
  const { results } = await run({ agent: 'worker', onlyModel: true, model: 'scripted/model' });
  // A child's results come ahead of that of the call which started it.
  expect(results.slice(-uses.length)).toEqual(
    uses.map(([name, , proof]) => ({ name, text: expect.stringContaining(proof), isError: false })),
  );
}

const command = 'echo $((6 * 7))';
const todos = [{ content: 'Look', status: 'pending' }];
const change = { old_string: 'one', new_string: 'two' };

describe('a Claude-style agent can use the one tool that it names', () => {
  test.each<Use>([
    ['Read', { file_path: 'notes.txt' }, 'needle'],
    ['Read', { file_path: '.' }, 'notes.txt'],
    ['Write', { file_path: 'new.txt', content: 'x' }, 'Created new.txt'],
    ['Edit', { file_path: 'notes.txt', ...change }, 'Changed notes.txt'],
    ['Bash', { command }, '42'],
    ['Glob', { pattern: '*.txt' }, 'notes.txt'],
    ['Grep', { pattern: 'ne+dle' }, 'notes.txt'],
    ['Plan', { plan: '1. Look.' }, 'recorded'],
    ['WebSearch', { query: 'guide' }, 'A hit'],
    ['WebFetch', { url, prompt: 'What is it?' }, 'The page.'],
  ])('%s %j', (...use) =>
    expectToWork(
      { '.claude/agents/worker.md': `---\nname: worker\ndescription: Works.\ntools: ${use[0]}\n---\nWork.` },
      [use],
    ),
  );
});

describe('a Firebender agent can use', () => {
  const agent = (tools: string) => ({
    'firebender.json': { agents: ['.firebender/agents/worker.md'] },
    '.firebender/agents/worker.md': `---\nname: worker\ndescription: Works.\ntools: ${tools}\n---\nWork.`,
    '.firebender/skills/style/SKILL.md': 'Use tabs.',
  });
  const reading: Use[] = [
    ['read_file', { path: 'notes.txt' }, 'needle'],
    ['list_dir', { path: '.' }, 'notes.txt'],
    ['grep_search', { query: 'ne+dle' }, 'notes.txt'],
    ['file_search', { query: 'ntstxt' }, 'notes.txt'],
    ['web_search', { query: 'guide' }, 'A hit'],
  ];
  const editing: Use[] = [
    ['edit_file', { path: 'notes.txt', ...change }, 'Changed notes.txt'],
    ['edit_file', { path: 'new.txt', content: 'x' }, 'Created new.txt'],
    ['delete_file', { path: 'notes.txt' }, 'Deleted notes.txt'],
  ];
  const running: Use = ['run_terminal_cmd', { command }, '42'];
  const total = { path: 'b.ts', line: 1, symbol: 'total' };

  test.each([...reading, ...editing, running])('the one tool that it names: %s %j', (...use) =>
    expectToWork(agent(use[0]), [use]),
  );

  test.each<[string, Use[]]>([
    [
      'read',
      [
        ...reading,
        ['glob', { pattern: '*.txt' }, 'notes.txt'],
        ['definition', total, 'a.ts:1'],
        ['usages', total, 'b.ts:1'],
        ['diagnostics', { path: 'a.ts' }, 'not assignable'],
      ],
    ],
    [
      'edit',
      [
        ...editing,
        ['rename', { ...total, new_name: 'sum' }, 'Changed a.ts'],
        ['patch', { patch: '--- /dev/null\n+++ b/c.txt\n@@ -0,0 +1 @@\n+x\n' }, 'Created c.txt'],
      ],
    ],
    [
      'execution',
      [
        running,
        ['run_terminal_cmd', { command: 'sleep 30', background: true }, 'job 1'],
        ['job_output', { id: '1' }, 'Running'],
        ['job_kill', { id: '1' }, 'killed'],
        ['skill', { name: 'style' }, 'Use tabs.'],
      ],
    ],
    [
      'other',
      [
        ['ask_user', { questions: [{ question: 'Which?' }] }, 'Blue'],
        ['todo_write', { todos }, 'Look'],
      ],
    ],
  ])('all of the group %s', (group, uses) => expectToWork(agent(group), uses));
});

describe('an OpenCode agent can use the one tool that it switches on', () => {
  test.each<Use>([
    ['bash', { command, description: 'Multiplies' }, '42'],
    ['read', { filePath: 'notes.txt' }, 'needle'],
    ['write', { filePath: 'new.txt', content: 'x' }, 'Created new.txt'],
    ['edit', { filePath: 'notes.txt', oldString: 'one', newString: 'two' }, 'Changed notes.txt'],
    ['list', {}, 'notes.txt'],
    ['glob', { pattern: '*.txt' }, 'notes.txt'],
    ['grep', { pattern: 'ne+dle', include: '*.txt' }, 'notes.txt'],
    ['webfetch', { url }, 'The page.'],
    ['task', { subagent_type: 'general', description: 'Help', prompt: 'Help.' }, 'Helped.'],
    ['todowrite', { todos: [{ ...todos[0], priority: 'high' }] }, 'Look'],
    ['todoread', {}, 'to-do list'],
  ])('%s', (...use) =>
    expectToWork(
      { '.opencode/agent/worker.md': `---\ndescription: Works.\ntools:\n  "*": false\n  ${use[0]}: true\n---\nWork.` },
      [use],
    ),
  );
});

describe('an fx profile can use the one tool that it names', () => {
  test.each<Use>([
    ['read_file', { path: 'notes.txt' }, 'needle'],
    ['glob_files', { pattern: '*.txt' }, 'notes.txt'],
    ['grep_files', { pattern: 'total }' }, 'b.ts'],
    ['shell', { request: { action: 'run', command } }, '42'],
    ['subagent', { request: { action: 'run', task: 'Help.' } }, '(fx:worker): done'],
  ])('%s', (...use) =>
    expectToWork({ '~/.fx/agents/worker/profile.json': { description: 'Works.', tools: [use[0]] } }, [use]),
  );
});

test('all the tools of the default agent are described in under 10 kB', async () => {
  const { run, requests } = createHarness({ plugins, env });
  await run();
  expect(requests[0]?.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['rename', 'delegate']));
  expect(JSON.stringify(requests[0]?.tools).length).toBeLessThan(10_000);
});
