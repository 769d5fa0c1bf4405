import { Effect, FileChange, Run, ToolContext, ToolResult } from "@troupejs/core";
declare const MAX_EDITABLE_BYTES: number;
interface FileVersion {
  readonly bytes: Buffer;
  readonly mode?: number;
  readonly isLink?: boolean;
}
interface DraftFile {
  readonly path: string;
  readonly realPath: string;
  readonly before: FileVersion | undefined;
  readonly knowledge: 'current' | 'stale' | 'none';
  after: FileVersion | undefined;
  discards?: boolean;
}
declare class Draft {
  readonly files: Map<string, DraftFile>;
  constructor(run: Run, realPathFor: (effect: Effect) => string);
  read(path: string): Promise<Buffer | undefined>;
  update(path: string, bytes: Buffer, mode?: number): Promise<void>;
  replace(path: string, bytes: Buffer): Promise<void>;
  remove(path: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
}
type EditPlan = (draft: Draft) => Promise<void>;
declare function previewEdits(run: Run, plan: EditPlan): Promise<FileChange[]>;
declare function commitEdits(context: ToolContext, plan: EditPlan): Promise<ToolResult>;
declare function markSeen(run: Run, realPath: string, bytes: Buffer | undefined): void;
export {
  type Draft,
  type EditPlan,
  MAX_EDITABLE_BYTES,
  commitEdits,
  markSeen,
  previewEdits,
};
