import { fileURLToPath } from 'node:url';
import { call, createWorkspace } from '@troupejs/testing';
import { scripted } from '#test/cli';
import { command } from '#test/command';

const FIXTURE = fileURLToPath(new URL('../../mcp/test/fixtures/server.mjs', import.meta.url));
export const server = (...tools) => ({ command: process.execPath, args: [FIXTURE, JSON.stringify({ tools })] });
export const READ = call('Read', { file_path: 'x.txt' });

/** A project in which the agent `top` has run once on these replies. */
export async function afterRun(files, replies, top = 'a') {
  const workspace = createWorkspace({ 'x.txt': 'x', ...files });
  const script = Array.isArray(replies) ? [...replies, 'Done.'] : replies;
  const flags = ['--trust', '--permission-mode', 'full-access', ...scripted(workspace, script)];
  const run = () => command(workspace, ['run', '--agent', top, '-o', 'json', ...flags, 'Go.']);
  const tighten = (...args) => command(workspace, ['agent', 'tighten', 'a', ...args]);
  return { workspace, run, tighten, receipt: (await run()).json() };
}
