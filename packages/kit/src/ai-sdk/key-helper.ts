import { ModelError, type Environment } from '@troupejs/core';
import type { Route } from '../contracts/index.ts';

const TIMEOUT_MS = 60_000;

/** Runs the command that a route names for its key, and keeps the key for as long as it lasts. */
export class KeyHelper {
  /** Every key that it has printed, to be masked. */
  readonly issued = new Set<string>();
  private current: { readonly key: Promise<string>; readonly expires: number } | undefined;

  constructor(
    private readonly helper: NonNullable<Route['keyHelper']>,
    private readonly place: Pick<Environment, 'projectRoot' | 'env'>,
  ) {}

  key(signal: AbortSignal): Promise<string> {
    if (this.current && Date.now() < this.current.expires) return this.current.key;
    const key = this.run(signal);
    this.current = { key, expires: Date.now() + this.helper.lifetimeMs };
    key.catch(() => this.forget());
    return key;
  }

  forget(): void {
    this.current = undefined;
  }

  private async run(signal: AbortSignal): Promise<string> {
    const { execFile } = await import('node:child_process');
    const { projectRoot: cwd, env } = this.place;
    const output = await new Promise<string>((resolve, reject) => {
      const options = { cwd, env, signal, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
      // Neither the command nor what it wrote is repeated, since either may hold a key.
      const child = execFile('/bin/sh', ['-c', this.helper.command], options, (error, stdout) => {
        if (!error) return resolve(stdout.trim());
        // Another run may be waiting for the same key, and asks again.
        if (signal.aborted) return reject(new ModelError('transient', 'The key helper was interrupted.'));
        reject(this.failure(error.killed ? `took over ${TIMEOUT_MS / 1000} s` : `exited with ${error.code}`));
      });
      child.stdin?.end();
    });
    if (!/^[!-~]+$/.test(output)) throw this.failure(output ? 'printed more than a key' : 'printed nothing');
    this.issued.add(output);
    return output;
  }

  private failure(what: string): ModelError {
    return new ModelError('final', `The key helper in ${this.helper.source} ${what}. Run it in a shell to see why.`);
  }
}
