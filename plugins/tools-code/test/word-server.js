// A language server for which the first four characters of a file are a symbol. It stalls on a file named "slow".
import { createMessageConnection } from 'vscode-languageserver-protocol/node';

const pulls = process.argv.includes('--pull');
let isLoaded = pulls;
const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 4 } };
const items = [2, 4].map((severity) => ({ range, severity, message: `from ${process.pid}` }));
const rpc = createMessageConnection(process.stdin, process.stdout);

rpc.onRequest('initialize', () => ({ capabilities: pulls ? { diagnosticProvider: {} } : {} }));
rpc.onRequest('textDocument/diagnostic', () => ({ kind: 'full', items }));
rpc.onRequest('textDocument/definition', () => null);
rpc.onRequest('textDocument/references', ({ textDocument: { uri } }) =>
  uri.endsWith('slow.txt') ? new Promise(() => undefined) : isLoaded ? [{ uri, range }] : [],
);
rpc.onRequest('textDocument/rename', ({ textDocument, newName }) => ({
  documentChanges: [{ textDocument, edits: [{ range, newText: newName }] }],
}));
rpc.onNotification('textDocument/didOpen', ({ textDocument: { uri } }) => {
  const publish = (diagnostics) => void rpc.sendNotification('textDocument/publishDiagnostics', { uri, diagnostics });
  if (pulls) return;
  publish([]);
  setTimeout(() => {
    isLoaded = true;
    publish(items);
  }, 50);
});
rpc.listen();
