import { defineSlot, type AgentDefinition, type Environment, type FileChange } from '@troupejs/core';

/** An agent to be written, in the target format's names. The values of other fields may be in any format's. */
export interface AgentDraft extends Pick<
  AgentDefinition,
  | 'mode'
  | 'prompt'
  | 'promptMode'
  | 'model'
  | 'effort'
  | 'sampling'
  | 'maxTurns'
  | 'timeoutSeconds'
  | 'color'
  | 'skills'
> {
  /** Lower-case letters, digits and dashes. */
  readonly name: string;
  readonly description: string;
  /** Names of the format's vocabulary. `all`: it has no limit at all, so the file needs no list. */
  readonly tools: readonly string[] | 'all';
  /** Beside a list of tools. Without `tools`, the whole server. */
  readonly servers: readonly { readonly name: string; readonly tools?: readonly string[] }[];
  /** Wildcards that narrow its shell, of which the last match wins. They approve nothing in advance. */
  readonly commands?: readonly { readonly pattern: string; readonly decision: 'ask' | 'deny' }[];
}

/**
 * Writes one format's files. It leaves out whatever the format cannot say: the caller loads the result back and compares.
 * That shows only what Troupe would allow, so a writer must use nothing that the format's own tool reads more loosely.
 */
export interface AgentWriter {
  readonly format: string;
  /** The format's own folder, such as `.claude`, in this project and for this user. */
  folders(environment: Environment): { readonly project: string; readonly user: string };
  /** The tools that a person picks from. Omitted: the whole vocabulary. */
  readonly choices?: readonly string[];
  /** For a format with no list of tools: those that no file can take away. `mcp` stands for every MCP tool. */
  readonly always?: readonly string[];
  /** In the format's own tool, each of these names also does the job of these canonical tools. */
  readonly alsoGrants?: Readonly<Record<string, readonly string[]>>;
  /** The format's own tool is not known to read an empty list of tools as none. */
  readonly needsATool?: boolean;
  /** By path from the format's folder. The first is the definition. */
  files(draft: AgentDraft): Promise<readonly { readonly path: string; readonly text: string }[]>;
  /** The change to another file that a definition at `path` needs, to be found by the format's own tool. */
  register?(path: string, folder: string, environment: Environment): Promise<FileChange | undefined>;
}

export const agentWriterSlot = defineSlot<AgentWriter>('agentWriter');
