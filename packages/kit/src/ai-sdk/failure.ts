import { messageOf, ModelError, TroupeError } from '@troupejs/core';
import { maskSecrets } from '../contracts/index.ts';
import { oneLine } from '../text/terminal.ts';
import type { Service } from './service.ts';

/** What went wrong, from whichever shape the SDK, the service or the network gave it. */
export interface Failure {
  readonly status: number | undefined;
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The network's code, when no whole answer came. */
  readonly code: string | undefined;
  /** The service's own sentence, and all that it sent. */
  readonly message: string;
  readonly body: string;
}

interface Thrown {
  readonly statusCode?: number;
  readonly code?: unknown;
  readonly responseHeaders?: Record<string, string>;
  readonly responseBody?: string;
  readonly cause?: Thrown;
}

const JSON_STRING = String.raw`\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})+")`;
/** A gateway's own message may say nothing, with the cause beside it under `raw`. */
const CAUSES = [new RegExp(`"raw":${JSON_STRING}`, 'i'), new RegExp(`"(?:message|error|detail)":${JSON_STRING}`, 'i')];

export function readFailure(error: unknown, { services }: Service): Failure {
  const thrown = (typeof error === 'object' ? (error ?? {}) : {}) as Thrown;
  const causes = [thrown, thrown.cause, thrown.cause?.cause];
  const own = causes.find((each) => TroupeError.is(each));
  if (own) throw ModelError.is(own) ? own : new ModelError('final', maskSecrets(services, own.message));
  const code = causes.map((each) => each?.code).find((each) => typeof each === 'string' && /^[A-Z_]+$/.test(each));
  const status = thrown.statusCode ?? (typeof thrown.code === 'number' ? thrown.code : undefined);
  const layers = unwrap(thrown.responseBody || messageOf(error));
  const details = thrown.responseBody ? '' : JSON.stringify(error, ['name', 'type', 'code']);
  return {
    status: status === 200 ? undefined : status,
    headers: thrown.responseHeaders ?? {},
    code: thrown.responseBody ? undefined : (code as string | undefined),
    message: oneLine(maskSecrets(services, layers.at(-1) ?? ''), 400).replace(/(?<![.!?…])$/, '.'),
    body: maskSecrets(services, [...layers, details].join(' ')),
  };
}

/** A text, and then each message that is wrapped in the one before. Of a proxy's error page, only the title. */
function unwrap(text: string): string[] {
  if (/^\s*<(!doctype|html)/i.test(text)) return [/<title[^>]*>([^<]+)/i.exec(text)?.[1] ?? 'a web page'];
  const quoted = CAUSES.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return quoted ? [text, ...unwrap(JSON.parse(oneLine(quoted, Infinity)) as string)] : [text];
}
