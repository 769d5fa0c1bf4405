import { objectSchema } from '@troupejs/kit/tools';

/** Paths are absolute, under `~/`, or from the workspace. */
export interface SandboxOptions {
  /** Hosts that commands may reach, such as `*.example.com`. Omitted: no network. */
  readonly allowedDomains?: readonly string[];
  /** Places that every command may write, also those of an agent that may not change the workspace. */
  readonly allowWrite?: readonly string[];
  readonly denyRead?: readonly string[];
}

// The runtime would drop a path with a wildcard on Linux, without a word.
const paths = { type: 'array', items: { type: 'string', pattern: '^[^*?[\\]]+$' } };
const domains = { type: 'array', items: { type: 'string', pattern: '^(\\*\\.)?[\\w.-]+(:\\d+)?$' } };

export const optionsSchema = objectSchema({}, { allowedDomains: domains, allowWrite: paths, denyRead: paths });
