import ipaddr from 'ipaddr.js';

/** `public`, or the name of the special range that an IP address is in. */
export function rangeOf(text: string): string {
  const address = ipaddr.process(text);
  const range = address.range();
  // On a network with only IPv6, every IPv4 host appears under this prefix.
  if (range === 'rfc6052') return rangeOf(address.toByteArray().slice(12).join('.'));
  if (range !== 'unicast') return range;
  return address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3')) ? 'public' : 'reserved';
}
