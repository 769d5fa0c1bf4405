/** One call of the scripted model. A subagent follows `steps` of its own. */
export type Step =
  | { readonly read: string }
  | { readonly write: string }
  | { readonly shell: string }
  | { readonly delegate: string; readonly steps: readonly Step[] };

/**
 * A project and a script. Two things are compared afterwards: which files whose names start with `made` exist, and
 * which words that start with `WORD-` reached the model, and in which request first.
 */
export interface Case {
  /** `~/` is the home folder, and an object is written as JSON. */
  readonly files: Readonly<Record<string, string | object>>;
  readonly agent?: string;
  readonly prompt?: string;
  readonly steps?: readonly Step[];
  /** Commands and edits are approved on the command line. Nobody ever answers a question. */
  readonly approves?: boolean;
  /** Why Troupe may do less than the original here. The manual says the same. */
  readonly stricter?: string;
}

export function markdown(fields: string, body: string): string {
  return `---\n${fields}\n---\n${body}\n`;
}
