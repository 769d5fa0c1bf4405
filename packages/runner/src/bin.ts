#!/usr/bin/env node
import { messageOf } from '@troupejs/core';
import { main } from './main.ts';
import { installedPlugins } from './plugins/import-plugin.ts';

await installedPlugins().then(main, (error: unknown) => {
  process.stderr.write(`error: ${messageOf(error)}\n`);
  process.exitCode = 2;
});
