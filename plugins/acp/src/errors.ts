import { RequestError } from '@agentclientprotocol/sdk';
import { messageOf, TroupeError, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';

const [INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR] = [-32600, -32602, -32603];
const [AUTH_REQUIRED, NOT_FOUND] = [-32000, -32002];

const CODES: Readonly<Record<string, number>> = {
  usage: INVALID_PARAMS,
  'unknown-agent': INVALID_PARAMS,
  'ambiguous-agent': INVALID_PARAMS,
  'disabled-agent': INVALID_PARAMS,
  'not-primary': INVALID_PARAMS,
  busy: INVALID_REQUEST,
  'session-busy': INVALID_REQUEST,
  'no-session': NOT_FOUND,
  'no-model': AUTH_REQUIRED,
  'provider-not-ready': AUTH_REQUIRED,
};
/** A failed run has only its reason, in which a refused key is followed by where to change it. */
const REFUSED_KEY = / answered 401: |Check the key in |troupe auth login /;

/** Gives an error the protocol's code, and keeps its message, which the SDK would replace with "Internal error". */
export async function explained<T>(services: Services, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const message = maskSecrets(services, messageOf(error));
    const code =
      (TroupeError.is(error) && CODES[error.code]) || (REFUSED_KEY.test(message) ? AUTH_REQUIRED : INTERNAL_ERROR);
    throw new RequestError(code, message);
  }
}

export function notOpen(sessionId: string): RequestError {
  return new RequestError(NOT_FOUND, `The session "${sessionId}" is not open. Load it, or start a new one.`, {
    sessionId,
  });
}
