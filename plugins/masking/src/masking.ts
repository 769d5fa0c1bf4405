import { phases, type Middleware } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';

/** Keeps known keys out of tool results, and so out of the model's context, the screen and the session. */
export const masking: Middleware = {
  name: 'masking',
  order: phases.admit,
  async tool(call, run, next) {
    const result = await next(call);
    const mask = (text: string): string => maskSecrets(run.services, text);
    return {
      ...result,
      content: result.content.map((part) => (part.type === 'text' ? { ...part, text: mask(part.text) } : part)),
      changes: result.changes?.map(({ path, before, after }) => ({
        path,
        before: before && mask(before),
        after: after && mask(after),
      })),
    };
  },
};
