import { defineSlot, TroupeError, type Services } from '@troupejs/core';
import type { Protocol } from './protocol.ts';

export const protocolSlot = defineSlot<Protocol>('protocol');

export function protocolNamed(name: string, services: Services): Protocol {
  const protocol = services.all(protocolSlot).findLast((each) => each.name === name);
  if (protocol) return protocol;
  throw new TroupeError(
    'missing-protocol',
    `The plugin provider-${name} is needed, and is switched off. Switch it on.`,
  );
}
