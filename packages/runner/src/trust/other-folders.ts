import { join, relative } from 'node:path';
import { TroupeError } from '@troupejs/core';
import type { Trust, TrustRequest } from '@troupejs/kit/contracts';

const approve: Trust['approve'] = () =>
  Promise.reject(new TroupeError('usage', 'Approve it in the project itself, with "troupe trust".'));

/** Lets a project's files say all that they would if it were trusted, and keeps the list. */
export function previewTrust(): Trust {
  const requests = new Map<string, TrustRequest>();
  return {
    allows(request) {
      requests.set(`${request.path}\n${request.summary}`, request);
      return !request.actsAtOnce;
    },
    held: () => [...requests.values()],
    approve,
  };
}

/** In a copy of a project, whatever is approved in the original. */
export function trustInCopy(trust: Trust, original: string, copy: string): Trust {
  return {
    allows: (request) => trust.allows({ ...request, path: join(original, relative(copy, request.path)) }),
    held: () => trust.held(),
    approve,
  };
}
