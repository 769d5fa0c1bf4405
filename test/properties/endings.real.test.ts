import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { call, cleanUp, createWorkspace } from '@troupejs/testing';
import fc from 'fast-check';
import { scripted, startTroupe } from '#test/cli';
import { claudeAgent, command } from '#test/command';
import { commitAll } from '#test/git';
import { holds, PROPERTY_TIMEOUT } from '#test/property';

const NAMES = Array.from({ length: 25 }, (_, index) => `src/f${index}`);
const FLAGS = ['--permission-mode', 'full-access'];
const patch = [
  '*** Begin Patch',
  ...NAMES.map((name) => `*** Update File: ${name}\n@@\n-old\n+new`),
  '*** End Patch',
].join('\n');
const inBackground = (agent) => call('delegate', { agent, prompt: 'Do your part.', background: true });
const SCRIPT = {
  default: [
    inBackground('builder'),
    inBackground('scout'),
    call('patch', { patch }),
    call('shell', { command: 'echo ran >> log; sleep 0.2' }),
    ...Array(4).fill('Waiting.'),
  ],
  builder: [call('Write', { file_path: 'built', content: 'work' }), call('Bash', { command: 'sleep 0.1' }), 'Built.'],
  scout: [{ text: 'The finding of the scout.', delayMs: 30 }],
};

const signal = fc.constantFrom('SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP');
const endings = fc.record({
  afterEvents: fc.noBias(fc.integer({ min: 2, max: 55 })),
  delayMs: fc.noBias(fc.nat(30)),
  signals: fc.array(signal, { minLength: 1, maxLength: 2 }),
});

async function endedRun({ afterEvents, delayMs, signals }) {
  const workspace = createWorkspace({
    ...claudeAgent('builder', 'tools: Write, Bash\nisolation: worktree'),
    ...claudeAgent('scout'),
    ...Object.fromEntries(NAMES.map((name) => [name, 'old\n'])),
    log: '',
  });
  commitAll(workspace);
  const model = scripted(workspace, SCRIPT);
  const { child, ended } = startTroupe(workspace, [
    'run',
    '--agent',
    'troupe:default',
    ...model,
    ...FLAGS,
    '-o',
    'stream-json',
    'Go.',
  ]);
  let events = 0;
  const reached = new Promise((resolve) =>
    child.stdout.on('data', (chunk) => (events += String(chunk).split('\n').length - 1) >= afterEvents && resolve()),
  );
  await Promise.race([reached, ended]);
  for (const name of signals) await sleep(delayMs).then(() => child.kill(name));
  return { workspace, printed: (await ended).stdout };
}

test(
  'a run that is ended anywhere, by one signal or two, resumes with nothing lost, repeated or half done',
  async () => {
    const property = fc.asyncProperty(endings, async (ending) => {
      const { workspace, printed } = await endedRun(ending);
      const resumed = await command(workspace, [
        'run',
        '-c',
        ...scripted(workspace, ['Again.', 'Again.']),
        ...FLAGS,
        '-o',
        'json',
        'Go on.',
      ]);
      expect([resumed.code, resumed.code && resumed.stderr]).toEqual([0, 0]);
      const { messages } = (await command(workspace, ['session', 'show', '--json'])).json();
      const heard = JSON.stringify(messages);

      const calls = messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool-call');
      expect(messages.flatMap(({ callId }) => callId ?? [])).toEqual(calls.map(({ id }) => id));
      expect(['', 'ran\n']).toContain(workspace.read('log'));
      expect(new Set(NAMES.map(workspace.read)).size).toBe(1);
      expect(readdirSync(workspace.path('src'))).toHaveLength(NAMES.length);
      const hadReported = printed.includes('"content":[{"type":"text","text":"The finding of the scout."}]');
      expect(!hadReported || heard.includes('The finding of the scout.')).toBe(true);

      const folder = '~/.local/state/troupe/worktrees';
      const withWork = (workspace.exists(folder) ? readdirSync(workspace.path(folder)) : []).filter((name) =>
        workspace.exists(`${folder}/${name}/built`),
      );
      expect(withWork.filter((name) => !heard.includes(name))).toEqual([]);
      expect(!printed.includes('Created built.') || withWork.length === 1).toBe(true);
      await cleanUp();
    });
    await holds(property, 15);
  },
  PROPERTY_TIMEOUT,
);
