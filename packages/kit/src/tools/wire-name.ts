import { createHash } from 'node:crypto';

/** A name that every provider accepts. One that had to change ends in a digest, which keeps it distinct and stable. */
export function wireName(name: string): string {
  return /^[A-Za-z_][\w-]{0,63}$/.test(name) ? name : withDigest(name, name);
}

/** `name` made fit for every provider, and told from its like by `identity`. */
export function withDigest(name: string, identity: string): string {
  const readable = name.replace(/[^\w-]/g, '_').replace(/^(?![A-Za-z_])/, '_');
  return `${readable.slice(0, 55)}_${createHash('sha256').update(identity).digest('hex').slice(0, 8)}`;
}
