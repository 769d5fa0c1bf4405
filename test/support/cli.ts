import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onCleanUp, type Script, type Workspace } from '@troupejs/testing';

export const CLI = fileURLToPath(new URL('../../packages/cli/bundle/troupe.js', import.meta.url));

interface Options {
  env?: Record<string, string>;
  input?: string;
  cwd?: string;
}

export function cleanEnvironment(workspace: Workspace, env: Record<string, string> = {}) {
  return { PATH: process.env.PATH ?? '', HOME: workspace.home, TMPDIR: workspace.root, ...env };
}

/** Starts the built CLI with a cleared environment and the workspace's home. */
export function startTroupe(workspace: Workspace, args: readonly string[], { env, input = '', cwd }: Options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: workspace.path(cwd ?? '.'),
    env: cleanEnvironment(workspace, env),
  });
  onCleanUp(() => void child.kill('SIGKILL'));
  child.stdin.on('error', () => undefined).end(input);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code: code as number | null, stdout, stderr, json: () => JSON.parse(stdout) }),
  );
  return { child, ended };
}

export function troupe(workspace: Workspace, args: readonly string[], options?: Options) {
  return startTroupe(workspace, args, options).ended;
}

/** Saves a script outside the project, and gives the flags that play it. */
export function scripted(workspace: Workspace, script: Script): string[] {
  workspace.write({ '../script.json': script });
  return ['--model', `script/${workspace.path('../script.json')}`];
}
