import type { Environment } from '@troupejs/core';
import { findSession, noSessionYet, sessionsHere, type Found } from './find.ts';
import { hasMessages } from './read.ts';

/** The session of that id or, with `true`, the latest in which anything was said. */
export function chooseSession(wanted: string | true, environment: Environment): Found & { warnings: string[] } {
  if (wanted !== true) return { ...findSession(wanted, environment), warnings: [] };
  const warnings: string[] = [];
  for (const found of sessionsHere(environment)) {
    if (hasMessages(found.path)) return { ...found, warnings };
    warnings.push(`${found.path} is newer, but holds no message that can be read, so it is passed over.`);
  }
  throw noSessionYet(environment);
}
