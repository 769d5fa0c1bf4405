import type { Diagnostic, FullDocumentDiagnosticReport } from 'vscode-languageserver-protocol';
import type { Session } from './session.ts';

const TSSERVER_REQUEST = 'typescript.tsserverRequest';
const SILENCE_MS = 10_000;
const SETTLE_MS = 750;

export interface Problem {
  readonly line: number;
  readonly column: number;
  readonly severity: string;
  readonly message: string;
}

interface TsserverDiagnostic {
  readonly start: { readonly line: number; readonly offset: number };
  readonly category: string;
  readonly text: string;
}

/** A file's problems as it is now. Asking is surer than waiting to be told, so that comes first. */
export async function diagnose(
  session: Session,
  path: string,
  signal: AbortSignal,
  silenceMs = SILENCE_MS,
): Promise<Problem[]> {
  const { connection } = session;
  const { diagnosticProvider, executeCommandProvider } = connection.capabilities;
  const since = performance.now();
  const { uri, version } = session.open(path, true);

  if (executeCommandProvider?.commands.includes(TSSERVER_REQUEST)) {
    const replies = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((command) => {
      const parameters = { command: TSSERVER_REQUEST, arguments: [command, { file: uri }] };
      return connection.request<{ body: TsserverDiagnostic[] }>('workspace/executeCommand', parameters, signal);
    });
    return (await Promise.all(replies)).flatMap(({ body }) => body.map(fromTsserver));
  }
  if (diagnosticProvider) {
    await connection.until(() => !connection.isBusy, signal);
    const parameters = { textDocument: { uri } };
    const { items } = await connection.request<FullDocumentDiagnosticReport>(
      'textDocument/diagnostic',
      parameters,
      signal,
    );
    return items.flatMap(fromProtocol);
  }

  // A server may send several lists for one change, or none when the list is the same as before.
  await connection.until(() => {
    const last = connection.published.get(path);
    const isFresh = last !== undefined && last.at > since && (last.version ?? version) === version;
    return !connection.isBusy && performance.now() > (isFresh ? last.at + SETTLE_MS : since + silenceMs);
  }, signal);
  const last = connection.published.get(path);
  if (last) return last.diagnostics.flatMap(fromProtocol);
  throw new Error(
    `The language server said nothing about this file in ${silenceMs / 1000} s, so it may or may not have problems.`,
  );
}

function fromTsserver({ start, category, text }: TsserverDiagnostic): Problem {
  return { line: start.line, column: start.offset, severity: category, message: text };
}

/** Hints, such as "this could be shorter", are left out. */
function fromProtocol({ range: { start }, severity: level = 1, message }: Diagnostic): Problem | [] {
  const severity = ['error', 'warning', 'note'][level - 1];
  const text = typeof message === 'string' ? message : message.value;
  return severity ? { line: start.line + 1, column: start.character + 1, severity, message: text } : [];
}
