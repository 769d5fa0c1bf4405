import type { Chat } from '../chat.ts';
import { chatCommands, listCommands } from '../input/slash.ts';
import { pad, wrap } from '../terminal/layout.ts';

const KEYS = {
  enter: 'Send. During a run, for its next turn',
  tab: 'During a run, queue the draft for afterwards',
  'shift+enter, ctrl+j': 'New line',
  '↑ ↓': 'History, or take a waiting message back',
  '@': 'Attach a file or its lines (@a.ts:3-9), or name a subagent',
  '!': 'Run a command, and show the agent its output',
  'ctrl+v': 'Paste an image',
  esc: 'Interrupt, and send what waits',
  'ctrl+c': 'Stop everything',
  'ctrl+b': 'Move a command or a subagent to the background',
  'ctrl+n': 'Next conversation',
  'ctrl+d': 'Leave',
};

export async function showHelp({ runtime, tab: { transcript, choices }, theme }: Chat): Promise<void> {
  const { commands, diagnostics } = await listCommands(runtime, choices.agent);
  const tables = {
    Commands: commands.map(({ name, summary }) => [`/${theme.line(name)}`, theme.line(summary, 120)] as const),
    Keys: [
      ...Object.entries(KEYS),
      ...chatCommands(runtime).flatMap(({ key, summary }) =>
        key ? [[theme.line(key), theme.line(summary)] as const] : [],
      ),
    ],
  };
  const column = Math.max(20, ...tables.Commands.map(([name]) => name.length));
  transcript.add((width) =>
    Object.entries(tables).flatMap(([title, rows]) => [
      '',
      `  ${theme.bold(title)}`,
      ...rows.flatMap(([name, text]) =>
        wrap(`  ${theme.cyan(pad(name, Math.min(column, width >> 1)))}  `, text, width),
      ),
    ]),
  );
  for (const { path, message } of diagnostics) {
    transcript.tell('warning', path ? `${theme.path(path)}: ${message}` : message);
  }
}
