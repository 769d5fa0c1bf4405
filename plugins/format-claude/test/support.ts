import { markdown, openProject } from '#test/formats';
import claude from '../src/index.ts';

export const agentFile = (fields = '', name = 'scout') =>
  markdown(`name: ${name}\ndescription: Looks around.\n${fields}`);
export const open = (files, options?) => openProject(claude, files, options);
/** The same in Friday's layout. */
export const fridayScout = (fields: string, options?, files = {}) =>
  open({ '.claude/agents/scout/AGENT.md': agentFile(fields), ...files }, options);
/** A project whose one agent, `scout`, has these fields. */
export const scout = (fields: string, options?, files = {}) =>
  open({ '.claude/agents/scout.md': agentFile(fields), ...files }, options);
