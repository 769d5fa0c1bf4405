import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Run } from '@troupejs/core';
import { isInside, readTextFile } from '@troupejs/kit/files';
import { FileChangeType } from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Connection } from './connection.ts';
import { poolOf } from './pool.ts';
import type { Server } from './servers.ts';
import { writtenIn } from './written-files.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MOST_KEPT_OPEN = 100;

export function readSource(path: string): string {
  const text = readTextFile(path, { maxBytes: MAX_FILE_BYTES });
  if (text === undefined) throw new Error(`${path} does not exist.`);
  return text;
}

/** A server, and the text of each file as it was last shown to it. */
export class Session {
  /** Whether the server has been through the project once. */
  isWarm = false;
  private readonly documents = new Map<string, TextDocument>();
  private version = 0;
  private writesSeen: number;

  constructor(
    readonly connection: Connection,
    private readonly root: string,
    private readonly written: readonly string[],
  ) {
    this.writesSeen = written.length;
  }

  /** Shows the server a file as it is now. With `again`, also one that has not changed, so that it is checked anew. */
  open(path: string, again = false): TextDocument {
    const [text, known] = [readSource(path), this.documents.get(path)];
    if (known?.getText() === text && !again) return known;
    const [uri, version] = [pathToFileURL(path).href, ++this.version];
    const languageId = this.connection.server.languages[extname(path)] ?? 'plaintext';
    if (known)
      this.connection.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
    else this.connection.notify('textDocument/didOpen', { textDocument: { uri, languageId, version, text } });
    const document = TextDocument.create(uri, languageId, version, text);
    this.documents.set(path, document);
    return document;
  }

  /** Brings the server up to date with the open files, and with those that tools have written since. */
  catchUp(): void {
    const written = [...new Set(this.written.slice(this.writesSeen))].filter((path) => isInside(this.root, path));
    this.writesSeen = this.written.length;
    const changes = written.flatMap((path) => {
      const types = existsSync(path) ? [FileChangeType.Created, FileChangeType.Changed] : [FileChangeType.Deleted];
      return types.map((type) => ({ uri: pathToFileURL(path).href, type }));
    });
    if (changes.length > 0) this.connection.notify('workspace/didChangeWatchedFiles', { changes });
    for (const path of [...this.documents.keys()].slice(0, -MOST_KEPT_OPEN)) this.close(path);
    const served = written.filter((path) => Object.hasOwn(this.connection.server.languages, extname(path)));
    for (const path of new Set([...this.documents.keys(), ...served])) {
      try {
        this.open(path);
      } catch {
        // It is gone, or no longer text. A question about it says so.
        this.close(path);
      }
    }
  }

  private close(path: string): void {
    const textDocument = { uri: pathToFileURL(path).href };
    if (this.documents.delete(path)) this.connection.notify('textDocument/didClose', { textDocument });
  }
}

/** Lends the work a server that is up to date. Agents that share one take turns. */
export function withSession<T>(server: Server, run: Run, work: (session: Session) => Promise<T>): Promise<T> {
  const { sessions, queues } = poolOf(run);
  const key = `${server.name}:${run.cwd}`;
  const result = Promise.resolve(queues.get(key)).then(async () => {
    run.signal.throwIfAborted();
    let session = sessions.get(key);
    if (!session || session.connection.isEnded) {
      const connection = await Connection.start(server, run.cwd, run.services);
      session = new Session(connection, run.cwd, writtenIn(run.root.conversation));
      sessions.set(key, session);
      await connection.initialize(run.cwd, run.signal).catch(async (error: unknown) => {
        await connection.end();
        throw error;
      });
    }
    session.catchUp();
    return work(session);
  });
  queues.set(key, Promise.allSettled([result]));
  return result;
}
