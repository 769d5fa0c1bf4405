import { execFileSync } from 'node:child_process';
import type { Workspace } from '@troupejs/testing';
import { cleanEnvironment } from './cli.ts';

export function git(workspace: Workspace, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], {
    cwd: workspace.cwd,
    env: cleanEnvironment(workspace),
    encoding: 'utf8',
  });
}

/** Makes the project a repository with everything in one commit. */
export function commitAll(workspace: Workspace) {
  git(workspace, 'init', '--quiet', '--initial-branch=main');
  git(workspace, 'add', '--all');
  git(workspace, 'commit', '--quiet', '--allow-empty', '--message=Start');
  return workspace;
}
