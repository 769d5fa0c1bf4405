// Bundles the package in the working folder: `index.js [--library] [--plugin] [--program ENTRY]`.
import { parseArgs } from 'node:util';
import { library, plugin, program } from './forms.js';

const { values } = parseArgs({
  options: { library: { type: 'boolean' }, plugin: { type: 'boolean' }, program: { type: 'string' } },
});
if (values.library) await library();
if (values.plugin) await plugin();
if (values.program) await program(values.program);
