import { defineSlot, type Run } from '@troupejs/core';

export interface Launch {
  readonly file: string;
  readonly args: readonly string[];
  /** To be called once, when the program has exited or has failed to start. */
  readonly release?: () => void;
}

export interface Sandbox {
  /** The same launch, confined to what this run may do. Throws when the operating system cannot confine it. */
  confine(launch: Launch, run: Run): Promise<Launch>;
  /** Whether `confine` works here. A conversation always gets the same answer. */
  isAvailable(run: Run): Promise<boolean>;
}

export const sandboxSlot = defineSlot<Sandbox>('sandbox');

/** Whether the user has asked that every command be confined. */
export function wantsSandbox(run: Run): boolean {
  return (
    run.root.request.permissions?.sandbox === true || run.services.environment.settings.permissions?.sandbox === true
  );
}

/** Whether the shell's commands run confined or not at all: because the user wants that, or a rule does and it works. */
export async function isConfined(run: Run): Promise<boolean> {
  if (wantsSandbox(run)) return true;
  const isAskedFor = run.agent.permissions?.some((layer) => layer.some(({ unlessConfined }) => unlessConfined));
  return isAskedFor === true && (await run.services.find(sandboxSlot)?.isAvailable(run)) === true;
}
