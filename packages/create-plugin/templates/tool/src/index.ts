import { readFile } from 'node:fs/promises';
import { slots, type Plugin, type Tool } from '@troupejs/core';
import { agreedPath, objectSchema, reads } from '@troupejs/kit/tools';

const tool: Tool<{ path: string }> = {
  name: '__snake_id__',
  description: 'Counts the words in a text file.',
  parameters: objectSchema({ path: { type: 'string', description: 'The file.' } }),
  // The most that any call can do. An agent that may not write, say, gets no tool that can.
  can: ['read'],
  // What this call will do. Permission rules judge it before `run` starts.
  touches: async ({ path }, run) => [await reads(run, path)],
  async run({ path }, context) {
    const file = agreedPath(context, await reads(context.run, path));
    const text = await readFile(file, { encoding: 'utf8', signal: context.run.signal });
    return `Words in ${path}: ${text.match(/\S+/g)?.length ?? 0}`;
  },
};

export default {
  name: '__id__',
  apiVersion: 1,
  setup: (host) => host.add(slots.tool, () => tool),
} satisfies Plugin;
