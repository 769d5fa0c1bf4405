import { cleanEnvironment } from '#test/cli';
import { chatWire, MOCK_KEY, onCleanUp, startModelServer, type MockTurn, type Workspace } from '@troupejs/testing';
import { Session } from '../../../scripts/chat/session.js';

export { KEY } from '../../../scripts/chat/session.js';

interface Options {
  env?: Record<string, string>;
  columns?: number;
  rows?: number;
}

export function startChat(workspace: Workspace, args: readonly string[], { env, ...size }: Options = {}) {
  const chat = new Session(args, { cwd: workspace.cwd, env: cleanEnvironment(workspace, env), ...size });
  onCleanUp(() => chat.kill());
  return chat;
}

/** Starts the chat, and waits for its status line. */
export async function openChat(workspace: Workspace, args: readonly string[], options?: Options) {
  const chat = startChat(workspace, args, options);
  await chat.sees(/context \d/);
  return chat;
}

/** Configures a mock service as the user's model, so that a test can see what is sent to it. */
export async function mockModel(workspace: Workspace, turns: readonly MockTurn[]) {
  const server = await startModelServer(chatWire(), turns);
  const facts = { contextWindow: 10_000, price: { input: 100, output: 1000, cacheRead: 100 } };
  const mock = { baseUrl: server.url, apiKeyEnv: 'MOCK_KEY', models: { one: facts, two: facts } };
  workspace.write({ '~/.config/troupe/config.json': { model: 'mock/one', providers: { mock } } });
  const sent = (index = -1) => JSON.stringify(server.requests.at(index)?.body);
  return { server, sent, env: { MOCK_KEY } };
}

export const calling = (name: string, input: object) => ({ calls: [{ name, input }] });

export const openCodeAgent = (mode: string, more = '') =>
  `---\ndescription: Does its part.\nmode: ${mode}\n${more}\n---\nDo it.\n`;

/** The cell of the terminal at which some text starts. */
export function cellAt(chat: Session, text: string) {
  const lines = chat.all.split('\n');
  const row = lines.findLastIndex((line) => line.includes(text));
  const cell = chat.emulator.buffer.active.getLine(row)?.getCell(lines[row]?.indexOf(text) ?? 0);
  if (!cell) throw new Error(`"${text}" is not in:\n${chat.all}`);
  return cell;
}

export const [RED, GREEN, MAGENTA] = [1, 2, 5];

/** A command that runs until the test writes the file `go`. */
export const WAIT = 'until [ -e go ]; do sleep 0.05; done';
