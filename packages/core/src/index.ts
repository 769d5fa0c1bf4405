// tsyringe needs the polyfill before its first decorator runs.
import 'reflect-metadata';

export * from './contract/index.ts';
export { namesOf } from './catalog.ts';
export { createRuntime } from './create-runtime.ts';
export { messageOf, ModelError, TroupeError } from './errors.ts';
export { atTop, CAPABILITIES, capabilitiesOf, resolveTools, type OfferedTool } from './resolve-tools.ts';
export { isHonoured } from './safeguards.ts';
export { findMismatch } from './schema.ts';
export { strictest } from './verdicts.ts';
export { matchesWildcard } from './wildcard.ts';
