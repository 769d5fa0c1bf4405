import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { runCommandLine } from '@troupejs/runner';
import type { Workspace } from '@troupejs/testing';
import { PLUGINS } from '../../packages/cli/src/plugins.ts';
import { cleanEnvironment } from './cli.ts';

/** Runs a command line in this process, which is far quicker than starting the built one. */
export async function command(workspace: Workspace, args: string[], { plugins = PLUGINS, env = {} } = {}) {
  const terminal = { stdin: Readable.from([]), stdout: new PassThrough(), stderr: new PassThrough() };
  const outputs = Promise.all([text(terminal.stdout), text(terminal.stderr)]);
  const { signal } = new AbortController();
  const code = await runCommandLine(args, {
    plugins,
    cwd: workspace.cwd,
    env: cleanEnvironment(workspace, env),
    terminal,
    signal,
  });
  terminal.stdout.end();
  terminal.stderr.end();
  const [stdout, stderr] = await outputs;
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}

export function claudeAgent(name: string, fields = '') {
  return {
    [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: The ${name}.\n${fields}\n---\nYou are the ${name}.\n`,
  };
}
