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
}

export const sandboxSlot = defineSlot<Sandbox>('sandbox');

export function wantsSandbox(run: Run): boolean {
  return (
    run.root.request.permissions?.sandbox === true || run.services.environment.settings.permissions?.sandbox === true
  );
}
