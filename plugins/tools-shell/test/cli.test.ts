import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { scripted, startTroupe, troupe } from '#test/cli';
import { call, createWorkspace } from '@troupejs/testing';
import { stillRunning } from './support.ts';

const RUN = ['run', 'Go.', '--permission-mode', 'full-access', '--output', 'stream-json'];

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)('%s to Troupe ends a command that ignores TERM', async (signal) => {
  const workspace = createWorkspace({ 'stubborn.sh': `trap '' TERM; sleep 60 & echo $$ $! > new; mv new pids; wait` });
  const model = scripted(workspace, [call('shell', { command: 'sh stubborn.sh' }), 'Done.']);
  const { child, ended } = startTroupe(workspace, [...RUN, ...model]);
  while (!workspace.exists('pids')) await sleep(20);
  const pids = workspace.read('pids');
  expect(stillRunning(pids)).toHaveLength(2);
  child.kill(signal);
  await ended;
  expect(stillRunning(pids)).toEqual([]);
});

test('200 MB of output pass in under 150 MiB, with the last line shown', async () => {
  const workspace = createWorkspace({
    // Sampled, because on Linux `maxRSS` starts from the size of the process that forked this one.
    '../peak.cjs': `let peak = 0;
      setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 2).unref();
      process.on('exit', () => console.error('peak', Math.round(peak / 1024)));`,
  });
  const model = scripted(workspace, [
    call('shell', { command: 'head -c 200000000 /dev/zero | tr -c a a; echo; echo last' }),
    'Done.',
  ]);
  const env = { NODE_OPTIONS: `--require ${workspace.path('../peak.cjs')}` };
  const { stdout, stderr } = await troupe(workspace, [...RUN, ...model], { env });
  expect(stdout).toContain('aaaa\\nlast"');
  expect(Number(/peak ([1-9]\d+)/.exec(stderr)?.[1])).toBeLessThan(150 * 1024);
});
