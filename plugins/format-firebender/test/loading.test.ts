import { rmSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { markdown } from '#test/formats';
import { promptCommandSourceSlot } from '@troupejs/kit/contracts';
import { call, createWorkspace } from '@troupejs/testing';
import { agentFile, open, scout } from './support.ts';

const PERSONAL = '~/.firebender/firebender.json';

describe('where agents live', () => {
  test('listed paths start at the project or at ~/.firebender, and may be home or absolute', async () => {
    const workspace = createWorkspace();
    const project = await open(
      {
        'firebender.json': { agents: ['./team/a.md', 'team/b.md', 'gone.md'] },
        [PERSONAL]: { agents: ['c.md', '~/d.md', workspace.path('../e.md')] },
        ...Object.fromEntries(
          ['team/a', 'team/b', '~/.firebender/c', '~/d', '../e'].map((path) => [
            `${path}.md`,
            agentFile('', path.at(-1)),
          ]),
        ),
      },
      { workspace },
    );
    expect(project.statuses).toEqual(
      ['a project', 'b project', 'c user', 'd user', 'e user'].map((each) => `firebender:${each} loaded`),
    );
    expect(project.codes).toEqual(['missing-file']);
  });

  test('a file in a usual folder loads once, listed or not', async () => {
    const project = await scout(
      '',
      {},
      {
        'firebender.json': { agents: ['.firebender/agents/scout.md'] },
        '~/.firebender/agents/b.md': agentFile('', 'b'),
        '.firebender/agents/README.md': '# Ours',
      },
    );
    expect([project.statuses, project.codes]).toEqual([
      ['firebender:scout project loaded', 'firebender:b user loaded'],
      [],
    ]);
  });

  test('a project’s path that leads outside loads only when trusted', async () => {
    const files = { 'firebender.json': { agents: ['~/scout.md'] }, '~/scout.md': agentFile() };
    expect([(await open(files)).statuses, (await open(files, { trusted: true })).statuses]).toEqual([
      ['firebender:scout project rejected'],
      ['firebender:scout project loaded'],
    ]);
  });

  test('namesakes both stay usable, and a bare name means the project’s', async () => {
    const file = agentFile('', 'Schema Guide');
    const project = await open({ '.firebender/agents/a.md': file, '~/.firebender/agents/a.md': file });
    expect(
      ['SCHEMA GUIDE', 'schema-guide', 'schema-guide-personal'].map((name) => project.agent(name).source.scope),
    ).toEqual(['project', 'project', 'user']);
  });
});

describe('fields', () => {
  test('the body extends the base prompt, and only the name is required', async () => {
    const project = await scout('');
    await project.run({ agent: 'scout' });
    expect(project.requests[0].system).toMatch(/^You[^]+Do the job\./);
    expect([project.agent('scout').shellEnv, project.codes]).toEqual([{ FIREBENDER_TERMINAL: 'true' }, []]);
  });

  test.each([
    markdown('description: No name.'),
    agentFile('', '" "'),
    agentFile('tools: { read: true }'),
    agentFile('model: [a]'),
  ])('%j does not load', async (file) => {
    expect((await open({ '.firebender/agents/scout.md': file })).statuses).toEqual([
      'firebender:scout project rejected',
    ]);
  });

  test.each([
    ['color: "#1E8CC8"', { color: '#1E8CC8' }],
    ['color: rgb(30, 140, 200)', { color: 'rgb(30, 140, 200)' }],
    ['color: teal\nicon: /icons/a.svg', { color: 'teal', icon: '/icons/a.svg' }],
    ['callable: true\ndescription: Looks.', { mode: 'all', description: 'Looks.' }],
    ['', { mode: 'primary', model: 'default' }],
    ...['small', 'opus', 'gpt-5.2'].map((model) => [`model: ${model}`, { model }]),
  ])('%j gives %j', async (fields, expected) => {
    const project = await scout(fields);
    expect([project.agent('scout'), project.codes]).toMatchObject([expected, []]);
  });

  test.each([
    ['color: #1E8CC8', 'starts a comment'],
    ['icon: a.gif', 'SVG or PNG'],
    ['callable: perhaps', 'true or false'],
    ['description: [a]', 'must be text'],
    ['callable: true', 'has none'],
  ])('%s loads with a warning', async (fields, warning) => {
    const project = await scout(fields);
    expect([project.statuses, project.messages]).toEqual([
      ['firebender:scout project loaded'],
      expect.stringContaining(warning),
    ]);
  });

  test('only inherit follows the selected model', async () => {
    const childModel = async (fields) => {
      const project = await scout(fields);
      let found;
      await project.run({
        agent: 'write',
        model: 'scripted/picked',
        onEvent: (_, run) => (found = run.findModel(project.agent('scout').model).name),
      });
      return found;
    };
    expect([await childModel('model: inherit'), await childModel('')]).toEqual(['scripted/picked', 'scripted/model']);
  });
});

describe('reloading', () => {
  const toolsOf = ({ requests }) => requests.map(({ tools }) => tools[0].name);

  test('a picked agent stays active with its history, and a save applies from the next message', async () => {
    const project = await scout('tools: read_file', { script: ['One.', 'Two.'] });
    await project.run({ agent: 'scout' });
    project.workspace.write({ '.firebender/agents/scout.md': agentFile('tools: list_dir') });
    await project.run();
    const said = project.requests[1].messages.filter(({ meta }) => !meta?.situation);
    expect([toolsOf(project), said.length]).toEqual([['read_file', 'list_dir'], 3]);
  });

  test('when its file breaks or goes, the last good definition holds and the error shows', async () => {
    const project = await scout('tools: list_dir', { script: ['One.', 'Two.', 'Three.'] });
    await project.run({ agent: 'scout' });
    project.workspace.write({ '.firebender/agents/scout.md': agentFile('tools: [read') });
    expect((await project.run()).notices).toEqual([expect.stringContaining('"tools" is not valid YAML')]);
    rmSync(project.workspace.path('.firebender'), { recursive: true });
    await project.run();
    expect(toolsOf(project)).toEqual(['list_dir', 'list_dir', 'list_dir']);
  });

  test('a broken firebender.json is reported, and its last good version holds', async () => {
    const project = await open({ 'firebender.json': { agents: ['a.md'] }, 'a.md': agentFile() });
    project.workspace.write({ 'firebender.json': '{ "age' });
    const catalog = await project.runtime.agents.load();
    expect([catalog.find('scout').name, catalog.diagnostics[0].code]).toEqual(['Scout', 'invalid-json']);
  });
});

describe('rules, ignore, commands and servers', () => {
  test('standing rules join the prompt, and a rule with globs comes with the first matching file', async () => {
    const files = {
      '~/.firebender/rules/plain.mdc': 'Plain rule.',
      '.firebender/rules/always.mdc': markdown('alwaysApply: true', 'Always rule.'),
      '.firebender/rules/asked.mdc': markdown('description: On releases', 'Release rule.'),
      '.firebender/rules/kotlin.mdc': markdown('globs: *.{kt,kts}, lib/**', 'Kotlin rule.'),
      'firebender.json': {
        rules: ['Listed rule.', { rulesPaths: 'r.md' }, { filePathMatches: '**/*.txt', rules: ['Text rule.'] }],
      },
      'r.md': 'Referenced rule.',
      'src/a.kt': '',
      'b.txt': '',
    };
    const project = await scout(
      '',
      { script: [...['b.txt', 'src/a.kt', 'src/a.kt'].map((path) => call('read_file', { path })), 'Done.'] },
      files,
    );
    await project.run({ agent: 'scout' });
    expect(project.requests[0].system.match(/\w+ rule\.|On releases/g)).toEqual([
      'Plain rule.',
      'Listed rule.',
      'Referenced rule.',
      'Always rule.',
      'On releases',
    ]);
    const told = project.requests.slice(1).map(({ messages }) => JSON.stringify(messages).match(/[A-Z]\w+ rule\./g));
    expect(told).toEqual([['Text rule.'], ['Text rule.', 'Kotlin rule.'], ['Text rule.', 'Kotlin rule.']]);
    expect(project.codes).toEqual([]);
  });

  test('ignore keeps files from reading and searching, and does not bind the terminal', async () => {
    const project = await scout(
      '',
      {},
      {
        [PERSONAL]: { ignore: ['*.key'] },
        'firebender.json': { ignore: ['*.log', '!keep.log', '!a.key'] },
        'a.key': 'x',
        'a.log': 'x',
        'keep.log': 'x',
      },
    );
    expect((await project.attempt('scout', 'read_file', { path: 'a.key' })).outcome).toBe('refused');
    expect((await project.attempt('scout', 'grep_search', { query: 'x' })).text.match(/\w+\.(log|key)/g)).toEqual([
      'keep.log',
    ]);
    expect((await project.attempt('scout', 'run_terminal_cmd', { command: 'cat a.key' })).outcome).toBe('ran');
  });

  test('both sets of commands are offered, and one whose mode is unknown is not', async () => {
    const project = await open({
      'firebender.json': {
        commands: [
          { name: 'Find Bugs', path: './bugs.md', mode: 'read', model: 'fast' },
          { name: 'odd', path: 'bugs.md', mode: 'raed' },
        ],
      },
      [PERSONAL]: { commands: [{ name: 'Find Bugs', path: 'mine.md' }] },
      'bugs.md': 'Ours.',
      '~/.firebender/mine.md': 'Mine.',
    });
    const { commands, diagnostics } = await project.runtime.get(promptCommandSourceSlot).load();
    expect(commands).toMatchObject([
      { name: 'find-bugs', agent: 'firebender:read', model: 'fast' },
      { name: 'find-bugs-personal' },
    ]);
    expect([await commands[1].text(), diagnostics.length]).toEqual(['Mine.', 1]);
  });

  test('the personal server wins a clash, and the project’s variables apply once trusted', async () => {
    const files = {
      [PERSONAL]: { mcpServers: { db: { command: 'mine', args: ['-v'] } }, mcpEnvFile: 'env' },
      'firebender.json': { mcpServers: { db: { url: 'http://127.0.0.1:1' } }, mcpEnvFile: '.env.mcp' },
      '~/.firebender/env': 'FROM=home',
      '.env.mcp': 'FROM=project',
    };
    const servers = async (trusted) => (await (await open(files, { trusted })).servers()).servers;
    expect(await servers(false)).toMatchObject([
      { transport: { command: 'mine', args: ['-v'], env: { FROM: 'home' } } },
      { off: 'untrusted' },
    ]);
    expect(await servers(true)).toMatchObject([
      { transport: { env: { FROM: 'project' } } },
      { transport: { type: 'auto' } },
    ]);
  });
});
