import context from '@troupejs/context';
import permissions from '@troupejs/permissions';
import subagents from '@troupejs/subagents';
import { call, createHarness, testAgent, type HarnessOptions } from '@troupejs/testing';
import files from '@troupejs/tools-files';
import shell from '@troupejs/tools-shell';

export function team(options: Partial<HarnessOptions>) {
  const settings = { permissions: { mode: 'full-access' as const }, ...options.settings };
  const plugins = [context, permissions, files, shell, subagents, ...(options.plugins ?? [])];
  return createHarness({ ...options, settings, plugins, env: { SHELL: '/bin/bash' } });
}

export const delegate = (agent?: string, more = {}) =>
  call('delegate', { ...(agent && { agent }), prompt: 'The task.', ...more });
export const together = (...turns) => ({ calls: turns.flatMap(({ calls }) => calls) });
export const write = (path = 'made.txt') => call('write', { path, content: 'x' });
export const only = (...names: string[]) => ({ base: 'none', rules: names.map((name) => ({ grant: true, name })) });
export const foreign = (name: string, fields = {}) =>
  testAgent(name, { id: `other:${name}`, source: { format: 'other', scope: 'project' }, ...fields });
