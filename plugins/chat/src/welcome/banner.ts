import { basename } from 'node:path';
import type { Catalog, Environment } from '@troupejs/core';
import { plural } from '@troupejs/kit/text';
import { dotted } from '../terminal/layout.ts';
import type { Block } from '../terminal/screen.ts';
import type { Theme } from '../terminal/theme.ts';
import { paragraph } from '../views/blocks.ts';

export function banner({ entries }: Catalog, { cwd }: Environment, theme: Theme): Block {
  const own = entries.filter(({ status, agent }) => status === 'loaded' && agent.source.scope !== 'builtin');
  const formats = [...new Set(own.map(({ agent }) => agent.source.format))].join(', ');
  const broken = entries.filter(({ status }) => status === 'rejected').length;
  const facts = dotted([basename(cwd), own.length > 0 && `${plural(own.length, 'agent')} (${formats})`]);
  return paragraph([
    `${theme.bold('Troupe')}  ${theme.dim(theme.line(facts))}`,
    theme.dim('/help for commands · @ attaches a file · ! runs a command · shift+tab: mode'),
    ...(broken > 0 ? [theme.yellow(`${plural(broken, 'agent')} did not load. /agents says why.`)] : []),
  ]);
}
