import type { Chat } from '../chat.ts';
import { listCommands } from '../input/slash.ts';
import { pad, wrap } from '../terminal/layout.ts';

const KEYS = {
  'shift+enter, ctrl+j': 'New line',
  '↑ ↓': 'History, or take a queued message back',
  '@': 'Attach a file, or name a subagent',
  'ctrl+v': 'Paste an image',
  esc: 'Interrupt',
  'shift+tab, ctrl+.': 'Next mode or agent',
  'ctrl+t': 'Subagents',
  'ctrl+o': 'The whole conversation, with all output',
  'ctrl+n': 'Next conversation',
  'ctrl+d': 'Leave',
};

export async function showHelp({ runtime, tab: { transcript }, theme }: Chat): Promise<void> {
  const { commands, diagnostics } = await listCommands(runtime);
  const tables = {
    Commands: commands.map(({ name, summary }) => [`/${theme.line(name)}`, theme.line(summary, 120)] as const),
    Keys: Object.entries(KEYS),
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
