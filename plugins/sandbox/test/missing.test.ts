import { chmodSync } from 'node:fs';
import { expect } from '@jest/globals';
import { onLinux } from '#test/platform';
import { createWorkspace } from '@troupejs/testing';
import { confined } from './support.ts';

onLinux.each([
  ['only the project has the programs', 'bin', 'needs bubblewrap and socat'],
  ['bubblewrap fails', '~/bin', 'no namespaces here'],
])('when %s, the command does not run', async (_, folder, reason) => {
  const programs = [`${folder}/bwrap`, `${folder}/socat`];
  const workspace = createWorkspace(
    Object.fromEntries(programs.map((path) => [path, '#!/bin/sh\necho no namespaces here; exit 1'])),
  );
  for (const path of programs) chmodSync(workspace.path(path), 0o755);
  const { text, isError } = await confined(': > marker', { workspace, env: { PATH: workspace.path(folder) } });
  expect(text).toContain(reason);
  expect(text).toContain('did not run');
  expect([isError, workspace.exists('marker')]).toEqual([true, false]);
});
