import { createReadStream, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { TroupeError } from '@troupejs/core';
import { FORMAT_VERSION, type Header, type SessionRecord } from './records.ts';

export interface SessionFile {
  /** Absent when the first line is damaged. */
  readonly header?: Header;
  readonly records: readonly SessionRecord[];
  readonly warnings: readonly string[];
}

async function* linesOf(path: string): AsyncIterable<string> {
  const input = createReadStream(path);
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

export async function readHeader(path: string): Promise<Header | undefined> {
  for await (const line of linesOf(path)) {
    const first = parse(line);
    return first?.type === 'session' ? first : undefined;
  }
  return undefined;
}

/** Every record that can be read. It changes nothing. */
export async function readSession(path: string): Promise<SessionFile> {
  if (!statSync(path).isFile()) throw new TroupeError('bad-session', `${path} is not a regular file. Delete it.`);
  let header: Header | undefined;
  const records: SessionRecord[] = [];
  const damaged: number[] = [];
  let count = 0;
  for await (const line of linesOf(path)) {
    count++;
    const record = parse(line);
    if (record?.type === 'session') header ??= record;
    else if (record) records.push(record);
    else if (line !== '') damaged.push(count);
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

function parse(line: string): Header | SessionRecord | undefined {
  try {
    const record = JSON.parse(line) as Header | SessionRecord;
    return isWhole(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Damage may leave valid JSON behind, so whatever is relied on later is looked at here. */
function isWhole(record: Header | SessionRecord): boolean {
  switch (record.type) {
    case 'session':
      return typeof record.version === 'number';
    case 'run':
      return (
        typeof record.agent === 'string' &&
        typeof record.model === 'string' &&
        (record.options ?? record.parent) !== undefined
      );
    case 'message': {
      const { role, content } = record.message;
      return ['user', 'assistant', 'tool'].includes(role) && content.every((part) => typeof part.type === 'string');
    }
    case 'usage':
      return typeof record.usage.input === 'number';
    case 'end':
      return typeof record.receipt.status === 'string';
    default:
      return record.type === 'call' || record.type === 'custom';
  }
}
