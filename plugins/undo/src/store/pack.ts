import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from './place.ts';

export interface Extent {
  readonly at: number;
  readonly size: number;
}

/** The contents of many files, end to end in one. A file for each would take ten times as long to write. */
export class Pack {
  private readonly descriptor: number;
  private end: number | undefined;

  /** Only whoever has claimed the folder may add to it. */
  constructor(folder: string) {
    this.descriptor = openSync(join(folder, 'contents'), 'a+', PRIVATE_FILE);
  }

  get size(): number {
    return (this.end ??= fstatSync(this.descriptor).size);
  }

  add(bytes: Buffer): Extent {
    const at = this.size;
    // On a full disk only a part is written.
    this.end = undefined;
    appendFileSync(this.descriptor, bytes);
    this.end = at + bytes.length;
    return { at, size: bytes.length };
  }

  read({ at, size }: Extent): Buffer {
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, size && readSync(this.descriptor, bytes, 0, size, at));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
