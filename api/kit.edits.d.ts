import { Effect, Environment, FileChange, Run, ToolContext, ToolResult } from "@troupejs/core";
import { Edits } from "../contracts/index.ts";
declare const MAX_EDITABLE_BYTES: number;
interface FileVersion {
  readonly bytes: Buffer;
  readonly mode?: number;
  readonly isLink?: boolean;
  readonly isShared?: boolean;
}
interface DraftFile {
  readonly path: string;
  readonly realPath: string;
  readonly before: FileVersion | undefined;
  readonly knowledge: 'current' | 'stale' | 'none';
  after: FileVersion | undefined;
  discards?: boolean;
}
type EditPlan = (draft: Draft) => Promise<void>;
declare class Draft {
  readonly files: Map<string, DraftFile>;
  constructor(run: Run, realPathFor: (effect: Effect) => string);
  read(path: string): Promise<Buffer | undefined>;
  update(path: string, bytes: Buffer, mode?: number): Promise<void>;
  replace(path: string, bytes: Buffer): Promise<void>;
  remove(path: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
}
declare function unlessStale(run: Run, effects: readonly Effect[], work: () => Promise<ToolResult>): Promise<ToolResult>;
declare function settleKilledEdits(environment: Environment): Promise<string[]>;
type LineRange = readonly [first: number, last: number];
declare const ALL_LINES: LineRange;
declare function stampOf(chunks: Iterable<Uint8Array>): string;
declare function markSeen(run: Run, realPath: string, bytes: Buffer | undefined): void;
declare function markShown(run: Run, realPath: string, stamp: string, lines?: LineRange): void;
declare function createEdits(): Edits;
declare function previewEdits(run: Run, plan: EditPlan): Promise<FileChange[]>;
declare function commitEdits(context: ToolContext, plan: EditPlan): Promise<ToolResult>;
export {
  ALL_LINES,
  type Draft,
  type EditPlan,
  type LineRange,
  MAX_EDITABLE_BYTES,
  commitEdits,
  createEdits,
  markSeen,
  markShown,
  previewEdits,
  settleKilledEdits,
  stampOf,
  unlessStale,
};
