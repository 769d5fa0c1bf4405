import { phases, type Middleware } from '@troupejs/core';
import { isInside } from '@troupejs/kit/files';
import { runningServerFor } from './pool.ts';

/** Adds to the result of a change the errors that it has brought into the files. It starts no server. */
export const afterEdit: Middleware = {
  name: 'new-errors',
  order: phases.extend,
  async perform({ effects }, run, next) {
    const served = effects
      .flatMap((effect) =>
        effect.type === 'write' && effect.change !== 'delete' ? (effect.realPath ?? effect.path) : [],
      )
      .filter((path) => isInside(run.cwd, path) && runningServerFor(path, run));
    return served.length === 0 ? next() : (await import('./new-errors.ts')).withNewErrors(served, run, next);
  },
};
