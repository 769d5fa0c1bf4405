import type { CodePosition } from '@troupejs/kit/contracts';
import type { Location, LocationLink } from 'vscode-languageserver-protocol';
import type { Position, TextDocument } from 'vscode-languageserver-textdocument';
import { diagnose } from './diagnose.ts';
import type { Session } from './session.ts';

export interface Spot {
  readonly realPath: string;
  readonly at: CodePosition;
  readonly signal: AbortSignal;
}

export type Places = Location | Location[] | LocationLink[];

export function locationsOf(places: Places | null): Location[] {
  return [places ?? []]
    .flat()
    .map((place) => ('uri' in place ? place : { uri: place.targetUri, range: place.targetSelectionRange }));
}

/** Puts a question about a symbol, once the server has loaded enough to answer in full. */
export async function askAt<Result>(
  session: Session,
  method: string,
  { realPath, at, signal }: Spot,
  more: object = {},
): Promise<Result | null> {
  const { connection } = session;
  const document = session.open(realPath);
  const parameters = { textDocument: { uri: document.uri }, position: positionIn(document, at), ...more };
  // Some servers answer from the open files alone while they still look for the rest. They check a file only after that.
  if (!session.isWarm) await diagnose(session, realPath, signal).catch(() => signal.throwIfAborted());
  session.isWarm = true;
  await connection.until(() => !connection.isBusy, signal);
  const answer = await connection.request<Result | null>(method, parameters, signal);
  if (!connection.isBusy) return answer;
  // The question itself, or the opening of its file, has set the server loading.
  await connection.until(() => !connection.isBusy, signal);
  return connection.request(method, parameters, signal);
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

function positionIn(document: TextDocument, { path, line, symbol, column }: CodePosition): Position {
  const lines = linesOf(document.getText());
  const text = lines[line - 1];
  if (text === undefined) throw new Error(`${path} has lines 1 to ${lines.length}, and no line ${line}.`);
  if (column !== undefined) return { line: line - 1, character: Math.max(column - 1, 0) };
  const literal = (symbol ?? '').replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  const found = symbol ? new RegExp(`(?<![\\p{ID_Continue}$])${literal}(?![\\p{ID_Continue}$])`, 'u').exec(text) : null;
  // The last character, so that `user.name` means `name`.
  if (found) return { line: line - 1, character: found.index + found[0].length - 1 };
  throw new Error(`"${symbol ?? ''}" is not on line ${line} of ${path}, which reads: ${text.trim().slice(0, 200)}`);
}
