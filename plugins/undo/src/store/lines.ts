import { appendFileSync, closeSync, openSync, readSync, statSync } from 'node:fs';
import { PRIVATE_FILE } from './place.ts';

/** A file of JSON records that only grows. Each starts its own line, so one that a kill cut short spoils no other. */
export class Lines<Entry> {
  constructor(private readonly path: string) {}

  get size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  append(entry: Entry): void {
    appendFileSync(this.path, `\n${JSON.stringify(entry)}`, { mode: PRIVATE_FILE });
  }

  /** Those that were appended since it had that size. */
  read(since = 0): Entry[] {
    const bytes = Buffer.alloc(Math.max(0, this.size - since));
    if (bytes.length === 0) return [];
    const descriptor = openSync(this.path, 'r');
    try {
      readSync(descriptor, bytes, { position: since });
    } finally {
      closeSync(descriptor);
    }
    return bytes
      .toString()
      .split('\n')
      .flatMap(parse<Entry>);
  }
}

function parse<Entry>(line: string): Entry[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
