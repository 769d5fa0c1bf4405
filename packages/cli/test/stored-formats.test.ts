import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { command } from '#test/command';
import { call, createWorkspace } from '@troupejs/testing';

// What a release has stored must open in every later one, so these files are never edited. A new version gets new ones.
const stored = (name: string) => readFileSync(new URL(`fixtures/stored-v1/${name}`, import.meta.url), 'utf8');

test('a session, trust, a key and a configuration of version 1 open whole', async () => {
  const workspace = createWorkspace();
  const hash = createHash('sha256').update(workspace.cwd).digest('hex');
  const [state, session] = ['~/.local/state/troupe', 'd7223a49-289b-4e8f-947e-44a90af3f5f1'];
  workspace.write({
    [`${state}/sessions/${hash.slice(0, 16)}/${session}.jsonl`]: stored('session.jsonl'),
    [`${state}/trust/${hash}.json`]: stored('trust.json'),
    [`${state}/keys.json`]: { version: 1, entries: { openai: 'made-up-key' } },
    '.trouperc': 'version: 1\npermissions: { allow: [write] }',
    's.yaml': {
      default: [
        call('write', { path: 'b.txt', content: '' }),
        call('shell', { command: 'ls' }),
        call('delegate', { name: 'ann', prompt: 'More.' }),
        'Done.',
      ],
      'default#2': ['Helped again.'],
    },
  });

  const resumed = await command(workspace, ['run', '--resume', session, '-o', 'json', 'Go on.']);
  expect(resumed.json()).toMatchObject({
    status: 'done',
    session,
    filesChanged: ['b.txt'],
    denials: [{ tool: 'shell', by: 'policy' }],
  });
  const { costUsd, messages, children } = (await command(workspace, ['session', 'show', '--json'])).json();
  expect([
    costUsd,
    messages[2].content,
    children.map((child) => child.messages.filter(({ meta }) => !meta?.situation).length),
  ]).toEqual([0.03, [{ type: 'text', text: '1\talpha' }], [4]]);
  expect((await command(workspace, ['auth', 'list'])).stdout).toMatch(/^openai +ready/m);
});
