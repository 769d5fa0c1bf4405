import { messageOf } from '@troupejs/core';
import { main } from './main.ts';
import { installedPlugins } from './plugins/installed.ts';

void installedPlugins().then(main, (error: unknown) => {
  process.stderr.write(`error: ${messageOf(error)}\n`);
  process.exitCode = 2;
});
