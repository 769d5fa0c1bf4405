import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { messageOf, TroupeError } from '@troupejs/core';
import { FORMAT_VERSION, type Header, type SessionRecord } from './records.ts';
import { isWhole } from './whole.ts';

export interface SessionFile {
  /** Absent when the first line is damaged. */
  readonly header?: Header;
  readonly records: readonly SessionRecord[];
  readonly warnings: readonly string[];
}

const NEWLINE = 0x0a;
const LONGEST_HEADER = 16 * 1024;

/** Only a line feed ends a record. To some readers of lines, so do U+2028 and U+2029, which JSON leaves as they are. */
function* linesOf(bytes: Buffer): Generator<string> {
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    yield bytes.toString('utf8', start, end);
    start = end + 1;
  }
}

/** `undefined` also for a file that cannot be read, so that one such file does not hide the others. */
export function readHeader(path: string): Header | undefined {
  const buffer = Buffer.allocUnsafe(LONGEST_HEADER);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const [line = ''] = linesOf(buffer.subarray(0, readSync(descriptor, buffer)));
    const first = parse(line);
    return first?.type === 'session' ? first : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A file of a later version counts, since it is for `readSession` to say what is the matter with it. */
export function hasMessages(path: string): boolean {
  try {
    for (const line of linesOf(readFileSync(path))) {
      const record = parse(line);
      if (record?.type === 'message' || (record?.type === 'session' && record.version !== FORMAT_VERSION)) return true;
    }
    return false;
  } catch {
    return false;
  }
}

/** Every record that can be read. It changes nothing. */
export function readSession(path: string): SessionFile {
  let header: Header | undefined;
  const records: SessionRecord[] = [];
  const damaged: number[] = [];
  let count = 0;
  for (const line of linesOf(bytesOf(path))) {
    count++;
    const record = parse(line);
    if (record?.type === 'session') header ??= record;
    else if (record) records.push(record);
    else if (line.trim() !== '') damaged.push(count);
  }
  if (header && header.version !== FORMAT_VERSION) {
    throw new TroupeError('bad-session', `${path} has format version ${header.version}. Update Troupe to open it.`);
  }
  const warnings = damaged.map((line) =>
    line === count
      ? `The last record of ${path} was cut short, and is left out. All before it is whole.`
      : `Line ${line} of ${path} is damaged, so one step of the conversation is lost. The rest is whole.`,
  );
  return { header, records, warnings };
}

function bytesOf(path: string): Buffer {
  try {
    if (statSync(path).isFile()) return readFileSync(path);
  } catch (cause) {
    throw new TroupeError('bad-session', `${path} cannot be read: ${messageOf(cause)}. Check who owns it.`, { cause });
  }
  throw new TroupeError('bad-session', `${path} is not a regular file. Delete it.`);
}

function parse(line: string): Header | SessionRecord | undefined {
  try {
    const record: unknown = JSON.parse(line.replace(/^\ufeff/, ''));
    return isWhole(record) ? record : undefined;
  } catch {
    return undefined;
  }
}
