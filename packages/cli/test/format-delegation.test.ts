import { describe, expect, test } from '@jest/globals';
import { markdown, openProject } from '#test/formats';
import claude from '@troupejs/format-claude';
import firebender from '@troupejs/format-firebender';
import fx from '@troupejs/format-fx';
import opencode from '@troupejs/format-opencode';
import subagents from '@troupejs/subagents';
import { call, testAgent } from '@troupejs/testing';

/** Runs `parent` with full access. The agents that it reaches play their own parts of the script. */
async function delegate(format, files, parent, script, options = {}) {
  const project = await openProject(format, files, {
    plugins: [subagents],
    real: ['delegate'],
    agents: [],
    script: { '*': ['Reported.'], ...script },
    ...options,
  });
  const run = await project.run({ agent: parent, permissions: { mode: 'full-access' } });
  const requestOf = (id) => project.requests.find(({ agent }) => agent === id);
  return { ...project, ...run, requestOf, toolsOf: (id) => requestOf(id).tools.map(({ name }) => name) };
}

describe('Claude-style', () => {
  test('a subagent gets its own prompt, tools and model, cannot delegate, and reports back', async () => {
    const files = { '.claude/agents/scout/AGENT.md': markdown('name: scout\ndescription: Looks.', 'Scout.') };
    const script = { 'general-purpose': [call('Agent', { prompt: 'Look.', subagent_type: 'scout' }), 'Done.'] };
    const run = await delegate(claude, files, 'general-purpose', script, {
      settings: { models: { sonnet: 'scripted/mid' } },
    });
    expect(run.requestOf('claude:scout')).toMatchObject({
      system: expect.stringMatching(/^Scout\./),
      model: { id: 'mid' },
      messages: [{ role: 'user', content: [{ text: 'Look.' }] }, { meta: { situation: {} } }],
    });
    expect(run.toolsOf('claude:scout')).not.toContain('Agent');
    expect(run.results[0].text).toContain('Reported.');
  });
});

describe('Firebender', () => {
  const files = {
    '.firebender/agents/a.md': markdown('name: Fixer\ndescription: Fixes.\ncallable: true'),
    '.firebender/agents/b.md': markdown('name: Solo\ndescription: A mode.'),
  };
  const task = (agent) => call('task', { agent, prompt: 'Go.' });

  test('the main agent is offered only callable agents, which never delegate in turn', async () => {
    const run = await delegate(firebender, files, 'write', { write: [task('Fixer'), task('Solo'), 'Done.'] });
    expect(
      run
        .requestOf('firebender:write')
        .tools.find(({ name }) => name === 'task')
        .description.match(/^- \w+/gm),
    ).toEqual(['- fixer']);
    expect(run.results.map(({ isError }) => isError)).toEqual([false, true]);
    expect(run.toolsOf('firebender:fixer').filter((name) => /task|edit_file/.test(name))).toEqual(['edit_file']);
  });

  test('Read cannot edit through a sub-agent', async () => {
    const run = await delegate(firebender, files, 'read', { read: [task('fixer'), 'Done.'] });
    expect(run.toolsOf('firebender:fixer')).toEqual([
      'read_file',
      'list_dir',
      'grep_search',
      'file_search',
      'web_search',
    ]);
  });
});

describe('OpenCode', () => {
  const files = {
    '.opencode/agent/boss.md': markdown('description: Leads.\ntools: { "*": false, task: true }'),
    '.opencode/agent/worker.md': markdown('description: Works.\nmode: subagent'),
  };
  const task = (subagent_type) => call('task', { subagent_type, description: 'Write it' });
  const worker = [call('write', { filePath: 'a.txt', content: '' }), 'Written.'];

  test('a read-only coordinator can use a writing worker, and never a primary agent', async () => {
    const run = await delegate(opencode, files, 'boss', { boss: [task('build'), task('worker'), 'Done.'], worker });
    expect([run.results[0].isError, run.workspace.exists('a.txt')]).toEqual([true, true]);
  });

  test('plan cannot write through a worker', async () => {
    const run = await delegate(opencode, files, 'plan', { plan: [task('worker'), 'Done.'], worker });
    expect([run.receipt.children.length, run.workspace.exists('a.txt')]).toEqual([1, false]);
  });
});

describe('fx', () => {
  const files = {
    '.fx/agents/boss/profile.json': { description: 'Leads.', tools: ['read_file', 'subagent'] },
    '.fx/agents/worker/profile.json': {
      description: 'Works.',
      tools: ['write_file', 'subagent'],
      model: 'scripted/own',
    },
    '.fx/agents/agent/profile.json': { description: 'Ours.', tools: ['shell'] },
    '.fx/agents/broken/profile.json': { description: 'Broken.', effort: 'turbo' },
  };
  const start = (request) =>
    delegate(
      fx,
      files,
      'boss',
      { boss: [call('subagent', { request: { action: 'run', task: 'Go.', ...request } }), 'Done.'] },
      { settings: { limits: { maxDepth: 1 } } },
    );

  test('a profile keeps tools that its starter lacks, and a model given at the start beats its own', async () => {
    const run = await start({ profile: 'worker', model: 'scripted/asked' });
    expect([run.toolsOf('fx:worker'), run.requestOf('fx:worker').model.id]).toEqual([
      ['write_file', 'subagent'],
      'asked',
    ]);
    expect(run.requestOf('fx:boss').tools[1].description).toContain('- worker (repository): Works.');
    expect(run.notices).toEqual([expect.stringMatching(/has tools that its starter lacks: .*write_file/)]);
  });

  test('with no profile a subagent is a copy of its starter, whatever is named agent', async () => {
    const { requests } = await start({});
    expect(requests[1].tools.map(({ name }) => name)).toEqual(['read_file', 'subagent']);
  });

  test('the starter gets the report, or the cause of a failure, in the shape that fx gives it', async () => {
    const resultOf = async (profile) => JSON.parse((await start({ profile })).results[0].text);
    expect([await resultOf('worker'), await resultOf('nobody')]).toEqual([
      { ok: true, result: expect.stringContaining('(fx:worker): done'), error_code: null },
      { ok: false, result: expect.stringContaining('Choose from: '), error_code: 'subagent_failed' },
    ]);
  });

  test('a subagent keeps its profile, and an edit reaches only those started later', async () => {
    const ask = (request) => call('subagent', { request: { profile: 'worker', ...request } });
    const again = ask({ action: 'message', agent: 'first', message: 'Go.' });
    const boss = [again, 'Done.', again, ask({ action: 'run', task: 'Go.' }), 'Done.'];
    const project = await openProject(fx, files, {
      plugins: [subagents],
      real: ['delegate'],
      agents: [],
      script: { boss, worker: ['One.', 'Two.'] },
    });
    const conversation = project.runtime.open();
    await conversation.send({ agent: 'boss', prompt: 'Go.' });
    project.workspace.write({ '.fx/agents/worker/profile.json': { description: 'Reads.', tools: ['read_file'] } });
    await conversation.send({ agent: 'boss', prompt: 'More.' });
    const firstTools = project.requests.flatMap(({ agent, tools }) => (agent === 'fx:worker' ? tools[0].name : []));
    expect(firstTools).toEqual(['write_file', 'write_file', 'read_file']);
  });

  test('a broken profile gives a subagent with no tools, and the starter is told why', async () => {
    const run = await start({ profile: 'broken' });
    expect([run.toolsOf('fx:broken'), run.results[0].text]).toEqual([
      [],
      expect.stringContaining("unknown effort 'turbo'"),
    ]);
  });
});

test("an fx profile without a prompt does not get the orders of another format's agent", async () => {
  const files = { '.fx/agents/tester/profile.json': { description: 'Tests.' } };
  const lead = testAgent('lead', { prompt: 'Delegate everything.' });
  const script = { lead: [call('delegate', { agent: 'tester', prompt: 'Go.' }), 'Done.'] };
  const { requestOf } = await delegate(fx, files, 'test:lead', script, { agents: [lead] });
  expect(requestOf('fx:tester').system).toMatch(/^You are a software engineering agent(?!.*Delegate everything)/s);
});
