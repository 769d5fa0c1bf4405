import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { commandSlot } from '@troupejs/kit/contracts';
import permissions from '@troupejs/permissions';
import sessions from '@troupejs/sessions';
import subagents from '@troupejs/subagents';
import { call, createHarness, createWorkspace, testAgent } from '@troupejs/testing';
import toolsFiles from '@troupejs/tools-files';
import toolsShell from '@troupejs/tools-shell';
import undo from '../src/index.ts';

export const STORE = '~/.local/state/troupe/undo/v1';

export const shell = (command: string, more = {}) => call('shell', { command, ...more });
export const delegate = (agent = 'child') => call('delegate', { agent, prompt: 'Go.' });

/** The real tools in full access, with the plugin's commands at hand. */
export function stage({ files = {}, script, settings = {}, workspace = createWorkspace(), agents = [], ...rest }) {
  const harness = createHarness({
    plugins: [permissions, sessions, subagents, toolsFiles, toolsShell, [undo, settings]],
    agents: [testAgent(), testAgent('child'), ...agents],
    settings: { permissions: { mode: 'full-access' } },
    workspace,
    files,
    script,
    ...rest,
  });
  const session = async (verb: string, id = harness.conversation.id) => {
    const output = { stdout: '', stderr: '' };
    const stream = (name) => ({ write: (text) => (output[name] += text) });
    const { runtime } = harness;
    const command = runtime.all(commandSlot).find(({ name }) => name === `session ${verb}`);
    const terminal = { stdout: stream('stdout'), stderr: stream('stderr') };
    const code = await command.run({ runtime, terminal, args: [id], flags: {} });
    return { code, ...output };
  };
  return { ...harness, session, state: () => stateOf(workspace.cwd) };
}

/** Runs each command in a message of its own. */
export const commands = (...lines: string[]) => lines.flatMap((line) => [shell(line), 'Done.']);

/** Every name below a folder, as bytes, with its mode and its content or target. */
export function stateOf(root: string, folder = ''): Record<string, string> {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const entries = readdirSync(at(folder), 'latin1').flatMap((name) => {
    const path = folder + name;
    const stats = lstatSync(at(path));
    if (stats.isSymbolicLink()) return [[path, `link to ${readlinkSync(at(path), 'latin1')}`]];
    const own = [path, `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(at(path), 'latin1') : ''}`];
    return [own, ...(stats.isDirectory() ? Object.entries(stateOf(root, `${path}/`)) : [])];
  });
  return Object.fromEntries(entries);
}

export async function appears(path: string) {
  while (!existsSync(path)) await new Promise((resolve) => setTimeout(resolve, 5));
}

/** A piece of a command, which tells the test that it has begun and waits until the test writes `../go`. */
export const PAUSE = 'touch ../paused; until [ -e ../go ]; do sleep 0.01; done';
