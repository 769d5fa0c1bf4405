import { closest } from '../text/closest.ts';

/** The keys of one format. They match whatever their letter case, and are reported as spelled here. */
export interface FrontmatterKeys {
  /** Keys that limit an agent, the chief one first. One that is given twice or cannot be read is an error. */
  readonly restricting: readonly string[];
  readonly other: readonly string[];
}

export function knownKey(written: string, keys: FrontmatterKeys): string | undefined {
  const wanted = written.trim().toLowerCase();
  const isWanted = (key: string): boolean => key.toLowerCase() === wanted;
  return keys.restricting.find(isWanted) ?? keys.other.find(isWanted);
}

const DENY_LIST = /^(disallow|den[yi]|disable|block|exclude|forbid)[a-z]*tools?$/;
const OTHER_LIMIT = /^((allow|permit|enable|available)[a-z]*)?tools?$|^(readonly|permissions?|write|edit|bash)$/;

/** The restricting key that the author of an unknown key seems to have meant. */
export function intendedRestriction(written: string, { restricting }: FrontmatterKeys): string | undefined {
  const bare = written.toLowerCase().replace(/[-_\s]/g, '');
  const exact = restricting.find((key) => key.toLowerCase().replace(/[-_]/g, '') === bare);
  const offered = (...keys: string[]): string | undefined =>
    keys.find((key) => restricting.includes(key)) ?? restricting[0];
  if (exact !== undefined) return exact;
  if (DENY_LIST.test(bare)) return offered('disallowedTools', 'tools');
  return OTHER_LIMIT.test(bare) ? offered('tools') : closest(bare, restricting);
}
