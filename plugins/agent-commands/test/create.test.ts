import { symlinkSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { cleanEnvironment, scripted } from '#test/cli';
import { claudeAgent, command } from '#test/command';
import claude from '@troupejs/format-claude';
import opencode from '@troupejs/format-opencode';
import { chatCommandSlot } from '@troupejs/kit/contracts';
import { createTroupe } from '@troupejs/runner';
import { createWorkspace } from '@troupejs/testing';

const generated = { identifier: 'sql-checker', whenToUse: 'Checks SQL: before a merge.', systemPrompt: 'Check it.' };
const fenced = (data: object) => `Here it is:\n\`\`\`json\n${JSON.stringify(data)}\n\`\`\``;

async function create(
  flags: Record<string, string>,
  { files = {}, reply = fenced(generated), workspace = createWorkspace(files) } = {},
) {
  const given = Object.entries({
    path: 'custom',
    description: 'Checks SQL.',
    mode: 'all',
    tools: 'read,grep',
    ...flags,
  });
  const args = given.flatMap(([name, value]) => [`--${name}`, value]);
  const result = await command(workspace, ['agent', 'create', ...args, ...scripted(workspace, { generate: [reply] })]);
  const { agents } = (await command(workspace, ['agent', 'list', '--json'])).json();
  return { ...result, workspace, agent: agents.find(({ name }) => name === 'sql-checker') };
}

test.each([
  ['.opencode', '.opencode/agent/sql-checker.md', ['read', 'grep']],
  ['.claude/agents', '.claude/agents/sql-checker.md', ['Read', 'Grep']],
  ['.fx', '.fx/agents/sql-checker/profile.json', ['read_file', 'grep_files']],
  ['~/.firebender', '~/.firebender/agents/sql-checker.md', ['read_file', 'grep_search', 'task']],
  ['.gemini', '.gemini/agents/sql-checker.md', ['read_file', 'grep_search']],
  ['.github', '.github/agents/sql-checker.agent.md', ['readFile', 'textSearch']],
])('--path %s decides the format, and the path is all that is printed', async (path, file, tools) => {
  const { code, stdout, stderr, workspace, agent } = await create({ path });
  expect([code, stdout, stderr]).toEqual([0, `${file.replace('~', workspace.home)}\n`, '']);
  expect(agent).toMatchObject({ status: 'loaded', description: generated.whenToUse, tools, can: ['read'] });
});

test.each([
  ['codex', 'shell_command,apply_patch'],
  ['cursor', 'Shell,Write,StrReplace,Delete'],
])('every %s agent has a shell, which must be asked for, and writes only if that is too', async (format, writing) => {
  const make = (tools) => create({ path: `.${format}`, format, tools });
  expect(await make('read')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Add it to --tools'),
    agent: undefined,
  });
  const reader = await make('read,bash');
  expect([reader.stderr, reader.agent.can.includes('write')]).toEqual([
    expect.stringContaining('Every agent has'),
    false,
  ]);
  expect((await make(writing)).agent.can).toContain('write');
});

test.each(['.opencode', '.claude', '.fx', '.firebender', '.gemini', '.github'])(
  '--tools "" means none in %s',
  async (path) => {
    expect((await create({ path, tools: '' })).agent).toMatchObject({ status: 'loaded', tools: [], can: [] });
  },
);

test.each(['bash', 'write', 'edit', 'write,edit', 'task,todowrite', 'webfetch'])(
  'an OpenCode agent has exactly %s',
  async (tools) => {
    expect((await create({ path: '.opencode', tools })).agent.tools).toEqual(tools.split(','));
  },
);

test("in any other folder the format is the project's, else OpenCode", async () => {
  expect((await create({})).stdout).toMatch(/custom\/agent\/sql-checker\.md/);
  expect((await create({}, { files: claudeAgent('other') })).stdout).toMatch(/custom\/agents\/sql-checker\.md/);
});

test('a Firebender agent is registered, and the rest of that file stays as it was', async () => {
  const before = '\uFEFF{\r\n\t// Ours.\r\n\t"rules": ["a",  "b"],\r\n\t"agents": [\r\n\t\t"x.md"\r\n\t]\r\n}\r\n';
  const { workspace } = await create({ path: '.firebender' }, { files: { 'firebender.json': before } });
  expect(workspace.read('firebender.json')).toBe(
    before.replace('"x.md"', '"x.md",\r\n\t\t".firebender/agents/sql-checker.md"'),
  );
});

test.each([
  [1, 'Agent file already exists', { path: '.opencode' }, { files: { '.opencode/agents/sql-checker.md': 'Mine.' } }],
  [1, 'LLM failed to generate agent: It is down.\nCheck your keys', {}, { reply: { error: 'It is down.' } }],
  [1, 'its answer held no JSON object', {}, { reply: 'No.' }],
  [1, '"../evil" is not a plain file name', {}, { reply: fenced({ ...generated, identifier: '../evil' }) }],
  [2, 'opencode has no tool "raed". Did you mean "read"?', { tools: 'raed' }, {}],
  [2, 'is a folder of claude, and --format says fx', { path: '.claude', format: 'fx' }, {}],
  [2, 'must be a JSON object', { path: '.firebender' }, { files: { 'firebender.json': '{ broken' } }],
])('exit %i, and nothing is written: %s', async (code, words, flags, options) => {
  const result = await create(flags, options);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(words) });
  expect(['custom', '.opencode/agent', '.firebender'].filter((path) => result.workspace.exists(path))).toEqual([]);
});

test('a committed link cannot aim the write outside the project', async () => {
  const workspace = createWorkspace();
  symlinkSync(workspace.home, workspace.path('.opencode'));
  expect([(await create({ path: '.opencode' }, { workspace })).code, workspace.exists('~/agent')]).toEqual([2, false]);
});

describe('in the chat', () => {
  async function chat(name: string, files, reply: object, answers: unknown[]) {
    const workspace = createWorkspace(files);
    const runtime = await createTroupe({
      plugins: [opencode, claude],
      cwd: workspace.cwd,
      env: cleanEnvironment(workspace),
    });
    const steps: string[] = [];
    const answer = async (question: string) => (steps.push(question), answers.shift());
    const dialog = {
      choose: async (question, choices) => choices[await answer(question)].value,
      chooseMany: answer,
      text: answer,
      confirm: answer,
      waitFor: (label, work) => (steps.push(label), work(new AbortController().signal)),
      say: (text) => steps.push(text),
    };
    const options = { model: scripted(workspace, { generate: [fenced(reply)] })[1] };
    const found = runtime.all(chatCommandSlot).find((each) => each.name === name);
    await found.run({ runtime, dialog, argument: '', options }).catch((error) => steps.push(error.message));
    return { steps, workspace };
  }

  test('creating asks for the format, and shows what was written, which can be changed', async () => {
    const { steps } = await chat('create-agent', {}, generated, [
      0,
      1,
      'Checks SQL.',
      1,
      'Not valid',
      1,
      'sql-tester',
      0,
      ['read'],
      2,
    ]);
    expect(steps.filter((step) => !/^(The name|Is this)/.test(step)).map((step) => step.split('\n')[0])).toEqual([
      'Format',
      'Location',
      'What should the agent do?',
      'Writing the agent',
      'Name: sql-checker',
      expect.stringContaining('A name has'),
      'Name: sql-checker',
      'Name: sql-tester',
      'Tools of sql-tester',
      'Mode',
      'Agent created: ~/.config/opencode/agent/sql-tester.md',
    ]);
  });

  const path = '.claude/agents/it.md';
  const [before, wider] = ['tools: Read', 'tools: Read, Bash'].map((fields) => claudeAgent('it', fields)[path]);
  test.each([
    [
      'is saved once its diff and its new power are accepted',
      wider,
      [true, true],
      wider,
      'With it, it gains execute. Keep it?',
    ],
    ['is not saved when its diff is refused', wider, [false], before, 'Save this change?'],
    ['is undone when its new power is refused', wider, [true, false], before, 'The change was undone.'],
    [
      'is undone when it breaks the file',
      before.replace('tools', 'maxTurns'),
      [true],
      before,
      'The change was undone.',
    ],
  ])('an update %s', async (_, text, answers, saved, step) => {
    const { steps, workspace } = await chat('update-agent', { [path]: before }, { [path]: text }, [
      0,
      'Change it.',
      ...answers,
    ]);
    expect([workspace.read(path), steps]).toEqual([saved, expect.arrayContaining([step])]);
  });
});
