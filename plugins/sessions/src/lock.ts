import { TroupeError } from '@troupejs/core';
import { claimFile } from '@troupejs/kit/files';

/** Makes this process the one writer of a session, and gives the function that ends that. */
export function claim(path: string, options?: { readonly isNew: boolean }): () => void {
  const outcome = claimFile(path, options);
  if ('release' in outcome) return outcome.release;
  const { holder, mark } = outcome;
  if (holder === process.pid) throw new TroupeError('session-busy', 'That session is already open here.');
  const message = `That session is open in process ${holder}. End it there first. If that process is not Troupe, delete ${mark}.`;
  throw new TroupeError('session-busy', message);
}
