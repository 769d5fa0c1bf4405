import { slots } from '@troupejs/core';
import claude from '@troupejs/format-claude';
import copilot from '@troupejs/format-copilot';
import cursor from '@troupejs/format-cursor';
import gemini from '@troupejs/format-gemini';
import kiro from '@troupejs/format-kiro';
import opencode from '@troupejs/format-opencode';
import { commandSlot, userSlot } from '@troupejs/kit/contracts';
import { textOf } from '@troupejs/kit/text';
import { createScriptProvider } from '@troupejs/provider-script';
import { createTroupe } from '@troupejs/runner';
import { createWorkspace, onCleanUp, record, testPlugin, type Files } from '@troupejs/testing';
import { cleanEnvironment } from './cli.ts';

export const FULL = { permissions: { mode: 'full-access' } };

/** A project as the command line would open it, with several formats and a scripted model. */
export async function openSetUp(files: Files, { script = ['Done.'], trust = false, user, plugins = [] } = {}) {
  const workspace = createWorkspace(files);
  const requests = [];
  const player = createScriptProvider(() => script, 'scripted');
  const model = testPlugin('scripted', (host) =>
    host.add(slots.provider, () => ({
      ...player,
      stream: (request) => (requests.push(request), player.stream(request)),
    })),
  );
  const formats = [[claude, { managedFolder: workspace.path('../managed') }], opencode, gemini, copilot, cursor, kiro];
  const env = cleanEnvironment(workspace);
  const runtime = await createTroupe({ plugins: [...formats, model, ...plugins], cwd: workspace.cwd, env, trust });
  onCleanUp(() => runtime.close());
  const conversation = runtime.open({ provide: user ? [(host) => host.add(userSlot, () => user)] : [] });
  return {
    workspace,
    runtime,
    conversation,
    requests,
    run: (request = {}) => record(conversation, { model: 'scripted/model', onlyModel: true, ...request }),
    /** All the text of one request, by default the last. */
    heard: (index = -1) => [requests.at(index).system, ...requests.at(index).messages.map(textOf)].join('\n'),
    async command(name: string, flags = {}) {
      let stdout = '';
      const terminal = { stdout: { write: (text) => (stdout += text) }, stderr: { write: () => true }, stdin: {} };
      const { run } = runtime.all(commandSlot).find((each) => each.name === name);
      const code = await run({
        runtime,
        terminal,
        args: [],
        flags,
        runOptions: {},
        signal: new AbortController().signal,
      });
      return { code, stdout, json: () => JSON.parse(stdout) };
    },
  };
}

/** Claude Code's settings with one command for each event. */
export const claudeHooks = (commands: Record<string, string>, entry = {}) => ({
  '.claude/settings.json': {
    hooks: Object.fromEntries(
      Object.entries(commands).map(([event, command]) => [
        event,
        [{ hooks: [{ type: 'command', command, ...entry }] }],
      ]),
    ),
  },
});

/** A command that prints this as JSON. */
export const printing = (value: object) => `echo '${JSON.stringify(value)}'`;
