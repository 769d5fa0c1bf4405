import type { StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Run, Services } from '@troupejs/core';
import { secretValues } from '@troupejs/kit/contracts';
import { startProcess, type ProcessGroup } from '@troupejs/kit/process';
import { launchFor, READY, type ShellRequest } from './launch.ts';
import { Output } from './output.ts';
import { ScreenText } from './screen-text.ts';
import { SecretMask } from './secret-mask.ts';
import { waitFor } from './wait-for.ts';

/** Linux takes no longer argument or variable. */
const MAX_COMMAND_BYTES = 128_000;
const DRAIN_MS = 150;
const TAIL_CHARACTERS = 20_000;

// Node gives a child sockets, on which `> /dev/stderr` fails, so `cat` puts a real pipe in between. The shell's
// exit code comes apart, on descriptor 3, because a process left in the background keeps that pipe open.
const RELAY = `{ "$@" 2>&1 3>&-; echo $? >&3; } | { trap '' TERM; command -p cat 3>&-; }`;

/** One command, from its start until the last of its processes is gone. */
export class Command {
  /** Settles when the shell has exited and what it printed has arrived. */
  readonly finished: Promise<void>;
  isFinished = false;
  exitCode: number | undefined;
  /** Why Troupe ended it. */
  endedBecause: string | undefined;
  /** The sandbox is up, and the command itself has begun. */
  hasBegun = false;
  private startUpText = '';
  private output: Output;
  private latest = '';
  private readonly screen = new ScreenText();
  private readonly mask: SecretMask;
  private readonly drained: Promise<unknown>;

  static async start(request: ShellRequest, run: Run): Promise<Command> {
    const { command, cwd } = request;
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
      throw new Error('The command is over 128 kB. Put it in a file.');
    if (command.includes('\0')) throw new Error('The command holds a NUL character, which no shell can take.');
    if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) throw new Error(`${cwd} is not a folder.`);
    const { file, args, release, env, input } = await launchFor(request, run);
    try {
      run.signal.throwIfAborted();
      const stdio: StdioOptions = ['pipe', 'pipe', 'ignore', 'pipe'];
      const group = await startProcess('/bin/sh', ['-c', RELAY, 'sh', file, ...args], { cwd, env, stdio });
      group.child.stdin?.end(input);
      void group.exited.then(release);
      return new Command(command, group, run.services);
    } catch (error) {
      release?.();
      throw error;
    }
  }

  private constructor(
    readonly text: string,
    private readonly group: ProcessGroup,
    private readonly services: Services,
  ) {
    this.output = new Output(services.environment);
    this.mask = new SecretMask(secretValues(services));
    const [stdout, status] = [group.child.stdout as Readable, group.child.stdio[3] as Readable];
    stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text));
    this.drained = Promise.allSettled([
      once(stdout, 'close').then(() => this.keep(this.mask.push(this.screen.flush()) + this.mask.flush())),
      group.exited,
    ]);
    status.on('data', (code: Buffer) => (this.exitCode = Number(code.toString())));
    this.finished = Promise.race([once(status, 'data'), once(status, 'close')])
      .then(() => waitFor(this.drained, DRAIN_MS))
      // On a busy machine the timer can come due ahead of output that is already waiting.
      .then(() => nextTurn())
      .then(() => void (this.isFinished = true));
  }

  /** Whether the shell, or anything that it left behind, still runs. */
  get isAlive(): boolean {
    return this.group.isAlive();
  }

  /** The end of what it has printed, for the user to watch. */
  get tail(): string {
    return this.latest + new SecretMask(secretValues(this.services)).push(this.screen.unfinished);
  }

  /** What it has printed since this was last called. */
  takeOutput(): string {
    this.keep(this.mask.push(this.screen.flush()));
    const taken = this.hasBegun || !this.isFinished ? this.output.toString() : this.startUpText;
    this.output = new Output(this.services.environment);
    return taken;
  }

  async end(because: string, graceMs?: number): Promise<void> {
    if (!this.isFinished) this.endedBecause ??= because;
    await this.group.end(graceMs);
    await this.finished;
  }

  private keep(text: string): void {
    this.output.add(text);
    this.latest = (this.latest + text).slice(-TAIL_CHARACTERS);
  }

  private receive(text: string): void {
    // Colour codes go first, because one in the middle of a key would hide it from the mask.
    if (this.hasBegun) return this.keep(this.mask.push(this.screen.push(text)));
    const all = this.startUpText + text;
    const ready = all.indexOf(READY);
    this.hasBegun = ready >= 0;
    if (this.hasBegun) this.receive(all.slice(ready + READY.length));
    else this.startUpText = all.slice(-2000);
  }
}
