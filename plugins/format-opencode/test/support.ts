import { markdown, openProject } from '#test/formats';
import opencode from '../src/index.ts';

export const agentFile = (fields = '', body?: string) => markdown(`description: Looks around.\n${fields}`, body);
export const open = (files, options?) => openProject(opencode, files, options);
/** A project whose one agent, `scout`, has these fields. */
export const scout = (fields: string, options?, files = {}) =>
  open({ '.opencode/agent/scout.md': agentFile(fields), ...files }, options);
