import { ChildProcess, StdioOptions } from "node:child_process";
interface ProcessOptions {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdio?: StdioOptions;
}
interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}
interface ProcessGroup {
  readonly child: ChildProcess;
  readonly exited: Promise<Exit>;
  isAlive(): boolean;
  end(graceMs?: number): Promise<void>;
}
declare function startProcess(file: string, args: readonly string[], {
  cwd,
  env,
  stdio
}: ProcessOptions): Promise<ProcessGroup>;
declare function shellQuote(text: string): string;
export {
  type Exit,
  type ProcessGroup,
  type ProcessOptions,
  shellQuote,
  startProcess,
};
