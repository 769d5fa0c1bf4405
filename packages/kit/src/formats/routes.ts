import type { Host } from '@troupejs/core';
import { routeSourceSlot, type Route } from '../contracts/models.ts';
import { displayPath } from '../files/index.ts';
import type { Field } from './field.ts';
import type { FormatReader } from './reader.ts';

/** Gives the function with which a format publishes its routes, each time that it loads its agents. */
export function addRoutes(host: Host, format: string): (routes: readonly Route[]) => void {
  let current: readonly Route[] = [];
  host.add(routeSourceSlot, () => ({ format, current: () => current }));
  return (routes) => void (current = routes);
}

/** The `source` of a route that is written in this file. */
export function sourceOf({ place }: Field, { environment }: FormatReader): string {
  return place.note ?? displayPath(place.path, environment);
}

/** The `problem` of a route in a project that the user has not approved. */
export function awaitingTrust(source: string): string {
  return `${source} says where its requests go, and that waits for your approval. Run "troupe trust", or add --trust.`;
}

/** The `problem` of a file that cannot be read, if its text shows that it sets a route. */
export function brokenRoute(file: Field, sign: RegExp, reader: FormatReader): string | undefined {
  if (file.failure === undefined) return undefined;
  const problem = `${sourceOf(file, reader)} says where its requests go, and cannot be read. ${file.failure}`;
  try {
    return sign.test(reader.text(file.place) ?? '') ? problem : undefined;
  } catch {
    // The reader has reported it already, and there is no sign of a route.
    return undefined;
  }
}

/** An address as a trust request may show it: without a password or a query, either of which may be a key. */
export function shownAddress(address: string): string {
  return address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/s, '');
}

/** The entries of a map whose values are text, numbers or flags, each as text. */
export function textsIn(map: Field): Record<string, string> {
  const scalars = map.entries().filter(({ value }) => ['string', 'number', 'boolean'].includes(typeof value));
  return Object.fromEntries(scalars.map(({ key, value }) => [key, String(value)]));
}
