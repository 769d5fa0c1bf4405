// tsyringe needs the polyfill before its first decorator runs.
import 'reflect-metadata';

export * from './contract/index.ts';
export { namesOf } from './catalog.ts';
export { createRuntime, type PluginUse } from './create-runtime.ts';
export { messageOf, ModelError, TroupeError } from './errors.ts';
export { CAPABILITIES, capabilitiesOf, resolveTools, type OfferedTool } from './resolve-tools.ts';
export { matchesWildcard } from './wildcard.ts';
