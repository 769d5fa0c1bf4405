import { markdown, openProject } from '#test/formats';
import firebender from '../src/index.ts';

export const agentFile = (fields = '', name = 'Scout') => markdown(`name: ${name}\n${fields}`);
export const open = (files, options?) => openProject(firebender, files, options);
/** A project whose one agent, `Scout`, has these fields. */
export const scout = (fields: string, options?, files = {}) =>
  open({ '.firebender/agents/scout.md': agentFile(fields), ...files }, options);
