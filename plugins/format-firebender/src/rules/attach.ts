import { relative } from 'node:path';
import type { Middleware, Run } from '@troupejs/core';
import { displayPath } from '@troupejs/kit/files';
import { perConversation } from '@troupejs/kit/tools';
import type { Rule } from './read.ts';

const stateOf = perConversation(() => ({ attached: new Set<string>(), touched: new Map<string, string[]>() }));

/** Adds a rule with `globs` to the result of the first call, in a conversation, that reads or writes a matching file. */
export const attachRules: Middleware = {
  name: 'firebender-rules',
  event(event, run) {
    if (event.type !== 'tool-start' || fileRulesOf(run).length === 0) return;
    const paths = event.effects.flatMap((effect) =>
      effect.type === 'read' || effect.type === 'write' ? effect.path : [],
    );
    stateOf(run.conversation).touched.set(event.call.id, paths);
  },
  async tool(call, run, next) {
    const result = await next(call);
    const { attached, touched } = stateOf(run.conversation);
    const paths = touched.get(call.id) ?? [];
    touched.delete(call.id);
    if (paths.length === 0) return result;

    const { environment } = run.services;
    const { default: picomatch } = await import('picomatch');
    const fits = (glob: string): boolean => {
      const isMatch = picomatch(glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`, { dot: true });
      return paths.some((path) => [environment.projectRoot, run.cwd].some((base) => isMatch(relative(base, path))));
    };
    const due = fileRulesOf(run).filter(({ text, globs }) => !attached.has(text) && globs?.some(fits));
    for (const { text } of due) attached.add(text);
    const added = due.map(
      ({ path, text }) =>
        ({
          type: 'text',
          text: `\nInstructions from ${displayPath(path, environment)}, for files like this:\n\n${text}`,
        }) as const,
    );
    return { ...result, content: [...result.content, ...added] };
  },
};

function fileRulesOf({ agent }: Run): readonly Rule[] {
  return agent.source.format === 'firebender' ? ((agent.native?.fileRules as readonly Rule[] | undefined) ?? []) : [];
}
