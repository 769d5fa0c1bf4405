import type { Model } from '@troupejs/core';
import { modelOf, type ModelLookup } from './lookup.ts';
import { nearestSize } from './sizes.ts';
import { isLocalName, isVendorName, respell } from './spelling.ts';

/**
 * What could run in place of the model that an agent names, best first. `meant` is what the name was taken to mean,
 * if anything, and `parent` is the model of the agent that delegated.
 */
export function standInsFor(name: string, meant: Model | undefined, lookup: ModelLookup, parent?: Model): Model[] {
  if (meant && !isReplaceable(name, meant, lookup)) return [];
  const isReady = meant !== undefined && meant.provider.missing?.() === undefined;
  const staysThere = isReady && (meant.provider.standing === 'gateway' || !lookup.chosen);
  const home = lookup.chosen ?? lookup.findDefault() ?? parent;
  const provider = staysThere && meant.provider.resolve?.('medium') ? meant.provider : home?.provider;
  if (!provider || (meant?.provider.standing === 'gateway' && provider !== meant.provider)) return [];
  const isLocal = meant ? meant.provider.standing === 'local' : isLocalName(name);
  if (isLocal && provider.standing !== 'local') return [];

  const selected = provider === home?.provider ? home.id : undefined;
  const bare = respell(name.slice(name.lastIndexOf('/') + 1));
  const sameModel = provider === meant?.provider ? undefined : provider.resolve?.(bare, selected);
  const size = nearestSize(name);
  const mapped = lookup.isAliased(size) && !isLocal ? lookup.find(size, 'user') : undefined;
  const on = (id: string | undefined): Model[] => (id ? [modelOf(provider, id)] : []);
  return [on(sameModel), mapped ?? on(provider.resolve?.(size, selected)), on(selected)].flat();
}

/** A gateway's own id stays, and so does a gateway that is only waiting for a key or for trust. */
function isReplaceable(name: string, { provider, id }: Model, { providers }: ModelLookup): boolean {
  if (provider.owns?.(id)) return false;
  if (provider.standing !== 'gateway') return true;
  const wasOnlyTriedThere = provider !== providers.own && !name.includes('/');
  return provider.missing?.() === undefined && (isVendorName(id) || wasOnlyTriedThere);
}
