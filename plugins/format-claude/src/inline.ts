import { messageOf, TroupeError } from '@troupejs/core';
import type { LoaderFlag } from '@troupejs/kit/contracts';
import { identify, types, type LoadedAgent } from '@troupejs/kit/formats';
import { readAgent, type Context } from './agent.ts';

const FLAG = '--agents';

/** Collects the text of each `--agents` in `given`, the last one first. */
export function agentsFlag(given: string[]): LoaderFlag {
  return {
    flags: `${FLAG} <json>`,
    description: 'define Claude Code agents: {"NAME": {"description": …, "prompt": …}}',
    accept(text) {
      try {
        if (!types.map.read(JSON.parse(text))) throw new Error('it is not an object');
        given.unshift(text);
      } catch (error) {
        throw new TroupeError(
          'usage',
          `Cannot read ${FLAG}: ${messageOf(error)}. Give a JSON object of agents by name.`,
        );
      }
    },
  };
}

export async function readInline(texts: readonly string[], context: Context): Promise<LoadedAgent[]> {
  const agents: LoadedAgent[] = [];
  for (const text of texts) {
    const all = await context.reader.json({ path: '', scope: 'user', note: FLAG }, { text });
    for (const fields of all?.entries().map((entry) => entry.apart()) ?? []) {
      const markdown = { fields, body: fields.get('prompt').lenient(types.text) ?? '', bodyOrigin: fields.origin };
      agents.push(await readAgent(identify('claude', fields.key, fields), markdown, 'claude-code', context));
    }
  }
  return agents;
}
