import { basename, delimiter } from 'node:path';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { messageOf, type Services } from '@troupejs/core';
import { environmentWithoutSecrets } from '@troupejs/kit/contracts';
import { programFolders } from '@troupejs/kit/files';
import { startProcess, type ProcessGroup } from '@troupejs/kit/process';
import { oneLine } from '@troupejs/kit/text';
import * as lsp from 'vscode-languageserver-protocol/node';
import type { Server } from './servers.ts';

const TIMEOUT_MS = 60_000;

const CAPABILITIES: lsp.ClientCapabilities = {
  window: { workDoneProgress: true },
  // Without `resourceOperations`, a rename comes as changes to text alone.
  workspace: { workspaceEdit: { documentChanges: true } },
  textDocument: {
    definition: {},
    references: {},
    rename: {},
    publishDiagnostics: { versionSupport: true },
    hover: { contentFormat: ['markdown', 'plaintext'] },
  },
};

/** One running language server. */
export class Connection {
  capabilities: lsp.ServerCapabilities = {};
  /** The latest diagnostics that it has sent, by file. */
  readonly published = new Map<string, lsp.PublishDiagnosticsParams & { readonly at: number }>();
  isEnded = false;
  private readonly rpc: lsp.MessageConnection;
  private readonly tasks = new Set<lsp.ProgressToken>();
  private lastWords = '';

  static async start(server: Server, root: string, services: Services): Promise<Connection> {
    // A server's `#!/usr/bin/env node` must not find a program of an untrusted project.
    const path = server.trust ? {} : { PATH: programFolders(services.environment).join(delimiter) };
    const env = { ...environmentWithoutSecrets(services), ...path };
    const group = await startProcess(server.program, server.command.slice(1), { cwd: root, env, stdio: 'pipe' });
    return new Connection(server, group);
  }

  private constructor(
    readonly server: Server,
    private readonly group: ProcessGroup,
  ) {
    const { stdin, stdout, stderr } = group.child;
    stderr?.setEncoding('utf8').on('data', (text: string) => (this.lastWords = (this.lastWords + text).slice(-400)));
    // A dead server's broken pipe would otherwise be reported ahead of its own account of why it died.
    const outbox = new PassThrough();
    outbox.pipe(stdin as Writable);
    this.rpc = lsp.createMessageConnection(stdout as Readable, outbox);
    this.rpc.onRequest('window/workDoneProgress/create', ({ token }: lsp.WorkDoneProgressCreateParams) => {
      this.tasks.add(token);
    });
    this.rpc.onUnhandledProgress(({ token, value }) => {
      if ((value as lsp.WorkDoneProgressEnd).kind === 'end') this.tasks.delete(token);
    });
    this.rpc.onNotification('textDocument/publishDiagnostics', (sent: lsp.PublishDiagnosticsParams) => {
      if (sent.uri.startsWith('file:///'))
        this.published.set(fileURLToPath(sent.uri), { ...sent, at: performance.now() });
    });
    this.rpc.listen();
    group.child.once('close', () => void this.end());
  }

  async initialize(root: string, signal: AbortSignal): Promise<void> {
    const rootUri = pathToFileURL(root).href;
    const parameters: lsp.InitializeParams = {
      processId: process.pid,
      rootUri,
      workspaceFolders: [{ uri: rootUri, name: basename(root) }],
      capabilities: CAPABILITIES,
      initializationOptions: this.server.initialization,
    };
    this.capabilities = (await this.request<lsp.InitializeResult>('initialize', parameters, signal)).capabilities;
    this.notify('initialized', {});
    // Some servers analyse nothing until they have been sent settings.
    this.notify('workspace/didChangeConfiguration', { settings: this.server.settings ?? {} });
  }

  async request<Result>(method: string, parameters: object, signal: AbortSignal): Promise<Result> {
    let isSettled = false;
    const send = async (): Promise<Result> => this.rpc.sendRequest<Result>(method, parameters);
    const answer = send().finally(() => (isSettled = true));
    try {
      return await Promise.race([answer, this.until(() => isSettled, signal).then(() => answer)]);
    } catch (error) {
      signal.throwIfAborted();
      const cause = this.isEnded ? `it stopped. ${oneLine(this.lastWords, 400)}` : oneLine(messageOf(error), 400);
      throw new Error(`The ${this.server.name} language server failed: ${cause}`, { cause: error });
    }
  }

  /** A failure shows in the next request. */
  notify(method: string, parameters: object): void {
    if (!this.isEnded) this.rpc.sendNotification(method, parameters).catch(() => undefined);
  }

  /** Whether it is still loading or checking the project, and so could give part of an answer. */
  get isBusy(): boolean {
    return this.tasks.size > 0;
  }

  async until(isReady: () => boolean, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + TIMEOUT_MS;
    while (!isReady()) {
      if (this.isEnded) throw new Error(`The ${this.server.name} language server stopped.`);
      if (performance.now() > deadline) throw new Error('No answer came in 60 s. The project may still be loading.');
      await sleep(25, undefined, { signal });
    }
  }

  async end(): Promise<void> {
    this.isEnded = true;
    this.rpc.dispose();
    await this.group.end(200);
  }
}
