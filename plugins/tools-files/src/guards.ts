import { existsSync, readdirSync } from 'node:fs';
import { phases, type Middleware } from '@troupejs/core';
import { userSlot } from '@troupejs/kit/contracts';
import { editJournalFolder } from '@troupejs/kit/files';
import { mayRead } from '@troupejs/kit/tools';
import type { LimitFunction } from 'p-limit';
import { loadEdits } from './edits.ts';
import { readingTools } from './reading-tools.ts';
import { writingTools } from './writing-tools.ts';

/** A search is a few processes, and each takes several of the file descriptors, of which there may be only 128. */
const MOST_READS_AT_ONCE = 6;

export function fileGuards(): Middleware {
  let limit: Promise<LimitFunction> | undefined;
  return {
    name: 'tools-files',
    // Inside the layers that add to a result, so that none of them works while a place is held.
    order: phases.send,
    async run(run, next) {
      const { environment } = run.services;
      const journal = editJournalFolder(environment);
      if (run.parent || !existsSync(journal) || readdirSync(journal).length === 0) return next();
      const news = await (await loadEdits()).settleKilledEdits(environment);
      for (const message of news) run.emit({ type: 'notice', severity: 'warning', message });
      return next();
    },
    async approve({ tool, input, effects }, _, run, next) {
      if (!writingTools.includes(tool) || !run.services.find(userSlot)) return next();
      // Why a change fails says something of the file, so it is found out early only where the agent may read that.
      const areOpen = await Promise.all(effects.map(async (effect) => 'path' in effect && mayRead(run, effect.path)));
      if (areOpen.every(Boolean)) await tool.preview?.(input, run);
      return next();
    },
    async perform({ tool, effects }, run, next) {
      if (writingTools.includes(tool)) return next();
      if (effects.some(({ type }) => type === 'write')) return (await loadEdits()).unlessStale(run, effects, next);
      if (!readingTools.includes(tool)) return next();
      limit ??= import('p-limit').then(({ default: pLimit }) => pLimit(MOST_READS_AT_ONCE));
      return (await limit)(next);
    },
  };
}
