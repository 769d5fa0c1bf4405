import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Environment } from '@troupejs/core';
import type { McpTransport } from '@troupejs/kit/contracts';
import { errorCode } from '@troupejs/kit/files';
import { revisedArgument } from '@troupejs/kit/hooks';
import { startProcess, type ProcessGroup } from '@troupejs/kit/process';

/** All that a server gets of the user's environment, besides what its own entry names. */
const INHERITED = [
  ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'],
  ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  ['NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE', 'SSL_CERT_DIR', 'SSL_CERT_FILE'],
].flat();
const KEPT_LOG = 8000;
const SHOWN_LINES = 5;
const PARTING_MS = 300;

/** Takes the place of the SDK's own, which ends only its direct child and so leaves behind what `npx` started. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server ended, when that was not asked of it. */
  ending: string | undefined;
  private group: Promise<ProcessGroup> | undefined;
  private closed: Promise<void> | undefined;
  private readonly buffer = new ReadBuffer();
  private log = '';

  constructor(
    private readonly launch: Extract<McpTransport, { type: 'stdio' }>,
    private readonly environment: Environment,
  ) {}

  async start(): Promise<void> {
    const { command, args = [], cwd = this.environment.projectRoot } = this.launch;
    const env = {
      ...Object.fromEntries(INHERITED.map((name) => [name, this.environment.env[name]])),
      ...this.launch.env,
    };
    const revised = (argument: string): string => revisedArgument(argument, cwd, this.environment);
    this.group = startProcess(command.includes('/') ? revised(command) : command, args.map(revised), {
      cwd,
      env,
      stdio: 'pipe',
    });
    const { child, exited } = await this.group.catch((error: unknown) => {
      throw new Error(`"${command}" could not be started in ${cwd} (${errorCode(error)}).`, { cause: error });
    });
    child.stdout?.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (this.log = (this.log + text).slice(-KEPT_LOG)));
    const drained = once(child, 'close');
    // A server that lives on with its output closed can never answer. One that is exiting gets to say why first.
    child.stdout?.once('end', () => {
      void briefly(exited).then((exit) => exit ?? this.end('It closed its output.'));
    });
    void exited.then(async ({ code, signal }) => {
      if (this.closed) return;
      await briefly(drained);
      const lines = this.log.split('\n').filter((line) => line.trim() && !/^\s+at /.test(line));
      const said = lines.length > 0 ? `, saying: ${lines.slice(-SHOWN_LINES).join(' ')}` : '.';
      await this.end(`It exited with ${signal ?? `code ${code}`}${said}`);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.group)?.child.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return (this.closed ??= this.shutDown());
  }

  private end(because: string): Promise<void> {
    if (!this.closed) this.ending = because;
    return this.close();
  }

  private async shutDown(): Promise<void> {
    const group = await this.group?.catch(() => undefined);
    group?.child.stdin?.end();
    await briefly(group?.exited);
    await group?.end();
    for (const stream of group?.child.stdio ?? []) stream?.destroy();
    this.onclose?.();
  }

  private receive(chunk: Buffer): void {
    if (this.closed) return;
    try {
      this.buffer.append(chunk);
    } catch {
      return void this.end('It sent a message larger than 10 MiB.');
    }
    for (let message = this.next(); message !== null; message = this.next()) if (message) this.onmessage?.(message);
  }

  /** `undefined` for a line that is no message: many servers log to their output by mistake. */
  private next(): JSONRPCMessage | null | undefined {
    try {
      return this.buffer.readMessage();
    } catch {
      return undefined;
    }
  }
}

function briefly(work: Promise<unknown> | undefined): Promise<unknown> {
  return Promise.race([work, sleep(PARTING_MS, undefined, { ref: false })]);
}
