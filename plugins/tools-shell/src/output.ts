import { appendFileSync } from 'node:fs';
import { messageOf, type Environment } from '@troupejs/core';
import { newKeptFile } from '@troupejs/kit/files';

const HEAD = 10_000;
const TAIL = 20_000;
const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** One stretch of a command's output. Memory holds its start and its end, and a file holds all of a long one. */
export class Output {
  private head = '';
  private tail = '';
  private length = 0;
  private file: string | undefined;
  private savedBytes = 0;
  private problem: string | undefined;

  constructor(private readonly environment: Environment) {}

  add(text: string): void {
    const wasShort = this.length <= HEAD + TAIL;
    this.length += text.length;
    if (this.length > HEAD + TAIL) this.save(wasShort ? this.head + this.tail + text : text);
    const room = HEAD - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-TAIL);
  }

  toString(): string {
    const cut = this.length - HEAD - TAIL;
    if (cut <= 0) return this.head + this.tail;
    const where = this.problem ?? `The whole output is in ${this.file}`;
    return `${this.head}\n[${cut} characters are left out here. ${where}]\n${this.tail}`.toWellFormed();
  }

  // Synchronous, so that a fast writer waits for the disk and not in memory.
  private save(text: string): void {
    if (this.problem !== undefined) return;
    try {
      this.file ??= newKeptFile('output', 'command.txt', this.environment);
      const bytes = Buffer.from(text);
      appendFileSync(this.file, bytes.subarray(0, MAX_FILE_BYTES - this.savedBytes), { mode: 0o600 });
      this.savedBytes += bytes.length;
      if (this.savedBytes > MAX_FILE_BYTES) this.problem = `The first 256 MiB are in ${this.file}`;
    } catch (error) {
      this.problem = `They could not be saved: ${messageOf(error)}`;
    }
  }
}
