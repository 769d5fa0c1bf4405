import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { cleanEnvironment, scripted, troupe } from '#test/cli';
import { ROOT } from '#test/link';
import claude from '@troupejs/format-claude';
import mcp from '@troupejs/mcp';
import anthropic from '@troupejs/provider-anthropic';
import { runCommandLine } from '@troupejs/runner';
import structuredOutput from '@troupejs/structured-output';
import { call, createWorkspace, messagesWire, MOCK_KEY, startModelServer } from '@troupejs/testing';

/** Starts a command line in this process, on a model that plays `turns`. */
async function start(
  args,
  { turns = [{ text: 'Done.' }], files = {}, workspace = createWorkspace(files), cwd = '.' } = {},
) {
  const server = await startModelServer(messagesWire(), turns);
  const terminal = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const exited = runCommandLine(args, {
    plugins: [claude, anthropic, mcp, structuredOutput],
    cwd: workspace.path(cwd),
    env: cleanEnvironment(workspace, { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: server.url }),
    terminal,
    signal: new AbortController().signal,
  }).finally(() => [terminal.stdout.end(), terminal.stderr.end()]);
  return { ...terminal, exited, server, workspace };
}

async function run(args, { input = '', ...options } = {}) {
  const { stdin, stdout, stderr, exited, server, workspace } = await start(args, options);
  stdin.end(input);
  const [code, out, err] = await Promise.all([exited, text(stdout), text(stderr)]);
  const requests = server.requests.map(({ body }) => JSON.stringify(body));
  return { code, stdout: out, stderr: err, json: () => JSON.parse(out), requests, workspace };
}

const says = (...texts) => texts.map((each) => ({ text: each }));
const JSON_RUN = ['-p', 'Go.', '--output-format', 'json'];

describe('--json-schema', () => {
  const COUNT = '{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"]}';

  test('tells the model the schema and each mismatch, and gives the valid answer as data', async () => {
    const turns = says('Three.', '{"count":"3"}', 'Here:\n```json\n{"count": 3}\n```');
    const { code, json, requests } = await run([...JSON_RUN, '--json-schema', COUNT], { turns });
    expect([code, json()]).toMatchObject([0, { output: { count: 3 }, turns: 3 }]);
    expect(requests[0]).toContain(JSON.stringify(COUNT).slice(1, -1));
    expect(requests[2]).toMatch(/It is not JSON.*\/count must be integer/);
  });

  test('fails after three corrections, with nothing on stdout', async () => {
    const { code, stdout, stderr, requests } = await run(['-p', 'Go.', '--json-schema', COUNT], { turns: says('{}') });
    expect([code, stdout, requests.length]).toEqual([1, '', 4]);
    expect(stderr).toContain("failed: No answer fitted the schema. It must have required property 'count'.");
  });

  test.each([
    ['\ufeff// saved by an editor\r\n{"type":"null",}', '0', 'null'],
    ['{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"const":1}]}', '[2]', '[1]'],
    ['{"prefixItems":[{"$ref":"#/$defs/day"}],"$defs":{"day":{"format":"date"}}}', '["soon"]', '["2020-02-29"]'],
    ['{"type":"number"}', '1e999', '1'],
    ['{"required":["constructor"]}', '{}', '{"constructor":1}'],
  ])('%j refuses %s and takes %s', async (schema, wrong, right) => {
    const options = { files: { 's.json': schema }, turns: says(wrong, right) };
    expect(await run(['-p', '--json-schema', 's.json', 'Go.'], options)).toMatchObject({
      code: 0,
      stdout: `${right}\n`,
    });
  });

  test('binds no subagent, as --append-system-prompt does not', async () => {
    const files = { '.claude/agents/kid.md': '---\nname: kid\ndescription: d\n---\nHelp.' };
    const turns = [call('delegate', { agent: 'kid', prompt: 'Count.' }), ...says('Three.', '{"count":3}')];
    const flags = ['--json-schema', COUNT, '--append-system-prompt', 'ONE', '--append-system-prompt', '--trust'];
    const { json, requests } = await run([...JSON_RUN, ...flags], { files, turns });
    expect(json().output).toEqual({ count: 3 });
    expect(requests.map((each) => /ONE\\n\\n--trust.*JSON Schema/.test(each))).toEqual([true, false, true]);
  });

  test('warns of a keyword that checks nothing', async () => {
    const { stderr } = await run(['-p', 'Go.', '--json-schema', '{"requried":["a"]}'], { turns: says('{}') });
    expect(stderr).toContain('warning: --json-schema: unknown keyword: "requried"');
  });
});

test.each([
  [['--json-schema', '{"type":"objekt"}'], /not a valid JSON Schema: #\/type/],
  [['--json-schema', '{"type":'], /Cannot read --json-schema: value expected/],
  [['--json-schema', '{"$ref":"other.json"}'], /can't resolve reference other\.json/],
  [['--json-schema', '{"pattern":"("}'], /Invalid regular expression/],
  [['--json-schema', ''], /it is empty/],
  [['--json-schema', 'absent.json'], /absent\.json, which does not exist/],
  [['--add-dir', 'absent'], /"absent", which is not a folder/],
  [['--add-dir', ''], /"", which is not a folder/],
  [['--mcp-config', '{"db":{}}'], /has no "mcpServers"/],
  [['--mcp-config', '{"mcpServers":{"db":{}}}'], /command/],
  [['--mcp-config', '{"mcpServers":{"db":{"command":"x","disabledTools":[]}}}'], /disabledTools" is not a setting/],
  [['--disallowedTools', 'Edit', 'Bsh'], /Did you mean "Bash"/],
  [['--disallowedTools', 'Edit', 'Bash(rm:*'], /names "Bash\(rm:\*"/],
  [['--modle', 'x'], /unknown option '--modle'/],
  [['--permission-mode', 'loose'], /Allowed choices are read-only/],
  [['--output', 'text'], /disagree/],
  [['--agent', 'nobody'], /"nobody" not found/],
])('%j is refused before any request, in JSON', async (flags, reason) => {
  const { code, json, stderr, requests } = await run(['-p', 'Go.', ...flags, '--output-format=json']);
  expect([code, requests, stderr]).toEqual([2, [], expect.stringMatching(reason)]);
  expect(json()).toEqual({
    type: 'error',
    status: 'failed',
    code: expect.any(String),
    reason: expect.stringMatching(reason),
  });
});

describe('a command line written for Claude Code', () => {
  const touching = [
    { calls: ['touch a', 'mkdir b', 'rm c'].map((command) => ({ name: 'shell', input: { command } })) },
    { text: 'Done.' },
  ];

  test.each([
    [['--allowedTools', 'Bash(touch:*),Bash(mkdir *)']],
    [['--allowedTools', 'Bash(touch:*)', 'Read', 'Bash(mkdir:*)']],
    [['--allowed-tools', 'Bash(touch:*) MultiEdit, NotebookRead mcp__db__*', '--allowedTools=Bash(mkdir b)']],
    [['--allowedTools', '["Bash(touch:*)", "Bash(mkdir:*)"]']],
    [['--allowedTools', 'Bash(*)', '--disallowedTools', 'Task', 'Bash(rm:*)']],
    [['--dangerously-skip-permissions', '--disallowed-tools', 'Bash(rm *)', '--verbose', '--max-budget-usd', '1']],
  ])('%j approves two commands of three, and leaves the prompt alone', async (flags) => {
    const { json, requests } = await run(['--output-format', 'json', '--print', ...flags, 'Read the file'], {
      turns: touching,
    });
    expect(json().commands).toEqual(['touch a', 'mkdir b']);
    expect(requests[0]).toContain('"text":"Read the file"');
  });

  test('a tool that is disallowed as a whole is not offered, and is refused if it is called', async () => {
    const flags = ['--disallowedTools', 'Bash,Task,WebFetch,Edit(secret)'];
    const { json, requests } = await run([...JSON_RUN, ...flags], { turns: touching });
    const offered = JSON.parse(requests[0]).tools.map(({ name }) => name);
    expect(['shell', 'delegate', 'web_fetch', 'read', 'edit'].filter((name) => offered.includes(name))).toEqual([
      'read',
      'edit',
    ]);
    expect([json().commands, json().denials.length]).toEqual([[], 3]);
  });

  test("another program's setting in --mcp-config gets a warning", async () => {
    const { code, stderr } = await run([
      ...JSON_RUN,
      '--mcp-config',
      '{"mcpServers":{"db":{"command":"x","disabled":true,"description":"d"}}}',
    ]);
    expect([code, stderr]).toEqual([0, expect.stringContaining('"mcpServers.db.description" means nothing')]);
  });

  test('paths start where Claude Code starts them, and acceptEdits stays in the working folder', async () => {
    const paths = ['../top/a', 'near/a', 'secret', '../b', 'ok'];
    const turns = [
      { calls: paths.map((path) => ({ name: 'write', input: { path, content: '' } })) },
      { text: 'Done.' },
    ];
    const flags = ['--permission-mode', 'acceptEdits', '--disallowedTools', 'Edit(/top/**),Edit(near/**),Read(secret)'];
    const { json } = await run([...JSON_RUN, ...flags], { turns, files: { '.git/HEAD': '', 'sub/x': '' }, cwd: 'sub' });
    expect(json().denials.map(({ by }) => by)).toEqual(['policy', 'policy', 'policy', 'unattended']);
    expect(json().filesChanged).toEqual(['ok']);
  });

  test('after -p, the name of a command is a prompt, and a value is no flag', async () => {
    expect((await run(['-p', 'doctor'])).requests[0]).toContain('"text":"doctor"');
    expect((await run(['-p'], { input: 'Piped.' })).requests[0]).toContain('"text":"Piped."');
    expect((await run(['--append-system-prompt', '-p', 'plugin', 'list'])).stdout).toMatch(/^structured-output /m);
  });

  test('works in the built program', async () => {
    const workspace = createWorkspace();
    const flags = [...scripted(workspace, ['[1]']), '--json-schema', '{"type":"array"}', '--allowedTools', 'Read'];
    expect((await troupe(workspace, [...JSON_RUN, ...flags])).json().output).toEqual([1]);
  });
});

test('--add-dir opens those folders, and nothing that a link in them leads to', async () => {
  const workspace = createWorkspace({ '~/a/x': 'AAA', '~/b/x': 'BBB', '~/bb/x': 'FAR' });
  symlinkSync(workspace.path('~/b'), workspace.path('~/to-b'));
  symlinkSync(workspace.path('~/bb'), workspace.path('~/a/out'));
  const calls = ['~/a/x', '~/b/x', '~/bb/x', '~/a/out/x'].map((path) => ({ name: 'read', input: { path } }));
  const { requests } = await run(['-p', '--add-dir', '../home/a', '~/to-b', 'Go.'], {
    workspace,
    turns: [{ calls }, { text: 'Done.' }],
  });
  expect(requests[1].match(/AAA|BBB|FAR/g)).toEqual(['AAA', 'BBB']);
});

test.each([
  [[], ['given', 'other']],
  [['--strict-mcp-config'], ['given']],
])('--mcp-config with %j needs no trust, and beats a namesake', async (flags, expected) => {
  const server = (name) => ({ command: 'sh', args: ['-c', `echo ${name} >> started`] });
  const files = {
    '.claude/agents/a.md': '---\nname: a\ndescription: d\n---\nHi.',
    '~/.claude.json': { mcpServers: { db: server('own'), other: server('other') } },
    'more.json': { mcpServers: { db: server('given') } },
  };
  const { workspace } = await run(
    ['-p', '--agent', 'a', ...flags, '--mcp-config', '{"mcpServers":{}}', 'more.json', 'Go.'],
    { files },
  );
  expect([...new Set<string>(workspace.read('started').trim().split('\n'))].sort()).toEqual(expected);
});

test('the tools of a server from --mcp-config can be approved and called', async () => {
  const everything = `${ROOT}/plugins/mcp/node_modules/@modelcontextprotocol/server-everything/dist/index.js`;
  const config = JSON.stringify({ mcpServers: { all: { command: process.execPath, args: [everything] } } });
  const turns = [call('mcp__all__echo', { message: 'ping' }), { text: 'Done.' }];
  const { code, requests } = await run([...JSON_RUN, '--mcp-config', config, '--allowedTools', 'mcp__all'], { turns });
  expect([code, requests[1]]).toEqual([0, expect.stringContaining('Echo: ping')]);
});

describe('--input-format stream-json', () => {
  const STREAM = ['-p', '--input-format', 'stream-json', '--output-format', 'json'];
  const line = (content) => `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\r\n`;

  test('answers each line as it comes, in one conversation, and exits as the first that failed', async () => {
    const { stdin, stdout, exited, server } = await start(STREAM, {
      turns: [{ stop: 'refusal', text: 'No.' }, { text: 'Two.' }],
    });
    const lines = createInterface(stdout);
    const ask = async (content) => {
      stdin.write(line(content));
      return JSON.parse((await once(lines, 'line'))[0]);
    };
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
    const [first, second] = [await ask('First.'), await ask([{ type: 'text', text: 'Second.' }, image])];
    stdin.end('\n');

    expect([first.status, second.text, second.session, await exited]).toEqual(['failed', 'Two.', first.session, 1]);
    expect(JSON.stringify(server.requests[1].body)).toMatch(/First\..*Second\..*AAAA/);
  });

  test('reads UTF-16 with a byte-order mark, and a last line without an end', async () => {
    const input = Buffer.from(`\ufeff${line('Grüße').trim()}`, 'utf16le');
    expect((await run(STREAM, { input })).requests[0]).toContain('Grüße');
  });

  test.each([
    ['no line', '', /There is no prompt/],
    ['plain text', '\nHello', /Line 2 of the input is not JSON/],
    ['another type', '{"type":"assistant"}', /Line 1 .* \(see its "type"\)/],
    ['a blank message', line(' '), /empty message/],
    ['an endless line', 'x'.repeat(17 * 2 ** 20), /over 16 MiB/],
  ])('refuses %s', async (_, input, reason) => {
    const { code, json, requests } = await run(STREAM, { input });
    expect([code, json().reason, requests]).toEqual([2, expect.stringMatching(reason), []]);
  });
});
