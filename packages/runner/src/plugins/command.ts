import type { Runtime } from '@troupejs/core';
import { printer, type Command } from '@troupejs/kit/contracts';

export const pluginListCommand: Command = {
  name: 'plugin list',
  summary: 'Show each plugin and what it adds',
  flags: [{ flags: '--json', description: 'print JSON' }],
  async run({ runtime, terminal, flags }) {
    const plugins = runtime.plugins.map(({ name, adds }) => ({ name, adds: namesBySlot(adds) }));
    const width = Math.max(...plugins.map(({ name }) => name.length));
    const lines = plugins.map(({ name, adds }) => {
      const parts = Object.entries(adds).map(([slot, names]) => (names.length ? `${slot}: ${names.join(', ')}` : slot));
      return `${name.padEnd(width)}  ${parts.join('; ')}`;
    });
    const print = printer({ runtime, terminal });
    return flags.json ? print.json({ plugins }) : print.text(lines.join('\n'));
  },
};

function namesBySlot(adds: Runtime['plugins'][number]['adds']): Record<string, string[]> {
  const names: Record<string, string[]> = {};
  for (const { slot, get } of adds) {
    const { name, format } = Object(get()) as { name?: unknown; format?: unknown };
    const label = name ?? format;
    names[slot] = [...(names[slot] ?? []), ...(typeof label === 'string' && label ? [label] : [])];
  }
  return names;
}
