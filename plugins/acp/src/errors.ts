import { RequestError } from '@agentclientprotocol/sdk';
import { messageOf, type Services } from '@troupejs/core';
import { maskSecrets } from '@troupejs/kit/contracts';

const INTERNAL_ERROR = -32603;

/** Editors show an error's message, and the SDK would replace ours with "Internal error". */
export async function explained<T>(services: Services, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof RequestError
      ? error
      : new RequestError(INTERNAL_ERROR, maskSecrets(services, messageOf(error)));
  }
}
