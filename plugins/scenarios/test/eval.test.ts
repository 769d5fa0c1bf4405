import { expect, test } from '@jest/globals';
import { call, createWorkspace } from '@troupejs/testing';
import { startTroupe } from '#test/cli';
import { claudeAgent, command } from '#test/command';

const SCENARIO = '.troupe/s.scenario.yaml';
const WRITE = call('Write', { file_path: 'out.txt', content: 'RIGHT' });

function project(scenario = {}) {
  const workspace = createWorkspace({
    ...claudeAgent('a', 'tools: Write'),
    [SCENARIO]: { agent: 'a', prompt: 'Go.', expect: { answer: 'RIGHT' }, ...scenario },
    '../good': [{ text: 'RIGHT', costUsd: 0.1 }],
    '../bad': [{ text: 'WRONG', costUsd: 0.01 }],
    '../writes': [WRITE, 'RIGHT'],
    '../slow': [{ text: 'RIGHT', delayMs: 60_000 }],
    '../down': [{ error: 'Down.' }],
  });
  const model = (name) => `script/${workspace.path(`../${name}`)}`;
  const on = (...names) => names.flatMap((name) => ['--model', model(name)]);
  return { workspace, model, on, evaluate: (...args) => command(workspace, ['agent', 'eval', ...args]) };
}

test('each model gets its runs, a pass rate with an interval, and its cost', async () => {
  const { evaluate, on, model } = project();
  const { code, json } = await evaluate(...on('good', 'bad'), '--runs', '3', '--report', '../r.json', '--json');
  expect([code, json()]).toMatchObject([0, { version: 1, complete: true, costUsd: 0.33 }]);
  expect(json().results).toMatchObject([
    { model: model('good'), runs: 3, passed: 3, interval: [0.4385, 1], meanCostUsd: 0.1, meanTurns: 1 },
    { model: model('bad'), runs: 3, passed: 0, interval: [0, 0.5615], meanCostUsd: 0.01 },
  ]);
  const table = (await evaluate('--merge', '../r.json')).stdout;
  expect(table).toMatch(/^s +script\S+ +3\/3 \(100%\) +44% to 100% +\$0\.10 +1\.0 +[\d.]+ s$/m);
  expect(table).toContain('3 × answer: expected "RIGHT" in "WRONG"\n\n6 runs, 3 passed, $0.33.');
  const junit = (await evaluate('--merge', '../r.json', '-o', 'junit')).stdout;
  expect([junit.match(/<testcase /g).length, junit.match(/<failure /g).length]).toEqual([6, 3]);
  expect(junit).toContain('<property name="intervalLow" value="0.4385"/>');
});

test('each run has its own copy, in which the last command runs without any key', async () => {
  const check = 'grep RIGHT out.txt && mkdir once && test -z "$ANTHROPIC_API_KEY"';
  const { workspace, on } = project({ permissions: { mode: 'full-access' }, expect: { command: check } });
  const args = ['agent', 'eval', ...on('writes', 'good'), '--runs', '2', '--json', '--trust'];
  const { results, trials } = (await command(workspace, args, { env: { ANTHROPIC_API_KEY: 'made-up-key' } })).json();
  expect(results).toMatchObject([{ passed: 2, meanTurns: 2 }, { passed: 0 }]);
  expect(trials[2].difference).toMatch(/^command: grep .* ended with 2\ngrep: out.txt: No such file/);
  expect(workspace.exists('out.txt')).toBe(false);
});

test("the user's flags beat a scenario's permissions", async () => {
  const { evaluate, on } = project({ permissions: { mode: 'full-access' } });
  const { trials } = (await evaluate(...on('writes'), '--runs', '1', '--deny', 'write', '--json')).json();
  expect(trials).toMatchObject([{ passed: false, difference: expect.stringContaining('Write was refused') }]);
});

test('the cost limit holds for all the runs together, and one that it cuts short is no failure', async () => {
  const { evaluate, on } = project();
  const { code, json } = await evaluate(...on('good'), '--runs', '9', '--parallel', '8', '--max-cost', '.25', '--json');
  expect([code, json()]).toMatchObject([4, { stopped: 'cost', costUsd: 0.3, results: [{ runs: 3, passed: 3 }] }]);
});

test('it fails on a drop, also to another model, and not on one unlucky run', async () => {
  const { workspace, evaluate, on } = project();
  const report = (await evaluate(...on('good'), '--report', 'base.json', '--json')).json();
  const dropped = await evaluate(...on('bad'), '--runs', '2', '--baseline', 'base.json');
  expect([dropped.code, dropped.stdout]).toEqual([1, expect.stringContaining('dropped from 5/5 (100%) on script')]);
  report.trials[0].passed = false;
  workspace.write({ 'unlucky.json': `\ufeff${JSON.stringify(report)}` });
  expect((await evaluate('--merge', 'unlucky.json', '--baseline', 'base.json')).code).toBe(0);
});

test('it fails when no run got an answer', async () => {
  const { evaluate, on } = project();
  expect(await evaluate(...on('down'), '--runs', '1')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Down.'),
  });
});

test('shards share the runs out, and their reports merge only as a whole', async () => {
  const { evaluate, on } = project();
  for (const k of '123') {
    const shard = await evaluate(...on('good', 'bad'), '--runs', '2', '--shard', `${k}/3`, '--report', `../${k}.json`);
    expect(shard.code).toBe(0);
  }
  await evaluate(...on('good'), '--runs', '1', '--report', '../other.json');
  const merge = (...names) => evaluate('--json', '--merge', ...names.map((name) => `../${name}.json`));
  expect((await merge(3, 1, 2)).json()).toMatchObject({
    complete: true,
    costUsd: 0.22,
    results: [{ runs: 2 }, { runs: 2 }],
  });
  expect(await merge(1, 2)).toMatchObject({ code: 1, stderr: expect.stringContaining('Runs are missing') });
  expect(await merge(1, 1)).toMatchObject({ code: 2, stderr: expect.stringContaining('both hold run 1') });
  expect(await merge(1, 'other')).toMatchObject({ code: 2, stderr: expect.stringContaining('different evaluations') });
});

test.each([
  [{}, ['--shard', '0/2'], 'Add 1 to an index'],
  [{}, ['--shard', '3/2'], 'K from 1 to N'],
  [{}, ['--runs', '1001'], 'from 1 to 1000'],
  [{}, ['--model', 'nobody/x'], 'nobody'],
  [{}, ['--deny', 'shell('], 'shell('],
  [{}, ['--baseline', SCENARIO], 'is not that of an evaluation'],
  [{}, ['--report', `${SCENARIO}/r.json`], 'Cannot write the report'],
  [{}, ['--session-id', 'x'], 'Leave out'],
  [{ agent: 'nobody' }, [], `${SCENARIO}: agent "nobody" not found`],
  [{ expekt: {} }, [], 'expekt'],
  [{ prompt: [] }, [], 'Give a prompt'],
  [{ expect: { command: 'true' } }, [], '--trust'],
  [{ expect: { files: { '../x': null } } }, [], 'outside the project'],
])('%j with %j is refused before any run', async (scenario, flags, cause) => {
  const { workspace, evaluate, on } = project(scenario);
  const { code, stderr } = await evaluate(...on('good'), ...flags);
  expect([code, stderr, workspace.exists('~/.local/state/troupe/sessions')]).toEqual([
    2,
    expect.stringContaining(cause),
    false,
  ]);
});

test('an interrupted evaluation keeps what had finished', async () => {
  const { workspace, on } = project();
  const args = ['agent', 'eval', ...on('slow', 'good'), '--runs', '1', '--json', '--report', 'r.json'];
  const { child, ended } = startTroupe(workspace, args);
  const watch = setInterval(
    () => workspace.exists('r.json') && workspace.read('r.json').includes('"run": 1') && !child.killed && child.kill(),
    20,
  );
  const { code, json } = await ended.finally(() => clearInterval(watch));
  expect([code, json()]).toMatchObject([
    130,
    { stopped: 'interrupted', results: [{ runs: 0 }, { runs: 1, passed: 1 }] },
  ]);
  expect(JSON.parse(workspace.read('r.json'))).toEqual(json());
});

test('what the runs do in their copies takes no room in the store of undo', async () => {
  const { evaluate, on, workspace } = project({ permissions: { mode: 'full-access' } });
  expect((await evaluate(...on('writes'), '--runs', '1', '--json')).json().results).toMatchObject([{ passed: 1 }]);
  expect(workspace.exists('~/.local/state/troupe/undo')).toBe(false);
});

test('a scenario that runs no command says nothing of trust', async () => {
  const { evaluate, on } = project();
  expect(await evaluate(...on('good'), '--runs', '2')).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('trust'),
  });
});
