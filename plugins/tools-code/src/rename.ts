import { fileURLToPath } from 'node:url';
import type { Effect, FileChange, Run, ToolContext, ToolResult } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { commitEdits, previewEdits, type EditPlan } from '@troupejs/kit/edits';
import { realPathOf } from '@troupejs/kit/files';
import { pathIn, perConversation, reads, shownPath, writes } from '@troupejs/kit/tools';
import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { askAt, locationsOf, type Places, type Spot } from './ask-at.ts';
import { serverFor, type CodeOptions } from './servers.ts';
import { withSession, type Session } from './session.ts';

const MOST_FILES = 1000;
const MOST_ROUNDS = 4;

type Rename = StandardTools['rename'];
type Renamed = readonly Required<FileChange>[];

/** Worked out once for a call, so that the gates, the preview and the change all concern the same text. */
const outcomes = perConversation(() => new WeakMap<Rename, Promise<Renamed>>());

export async function effectsOfRename(input: Rename, run: Run, options: CodeOptions): Promise<Effect[]> {
  // An error can quote the file, so it waits until the gates have agreed that the file may be read.
  const files = await outcomeOf(input, run, options).catch(() => undefined);
  if (!files) return [await reads(run, input.path)];
  const effects = files.flatMap(({ path }) => [writes(run, path), reads(run, path)]);
  return Promise.all([...effects, reads(run, input.path)]);
}

export async function previewRename(input: Rename, run: Run, options: CodeOptions): Promise<FileChange[]> {
  return previewEdits(run, planOf(await outcomeOf(input, run, options), run));
}

export async function rename(input: Rename, context: ToolContext, options: CodeOptions): Promise<ToolResult> {
  const { run } = context;
  const files = await outcomeOf(input, run, options).finally(() => outcomes(run.conversation).delete(input));
  return commitEdits(context, planOf(files, run));
}

function planOf(files: Renamed, run: Run): EditPlan {
  return async (draft) => {
    for (const { path, before, after } of files) {
      const text = (await draft.read(path))?.toString();
      const bom = text?.startsWith('\ufeff') ? '\ufeff' : '';
      if (text !== bom + before)
        throw new Error(`${shownPath(run, path)} changed meanwhile. Nothing was written. Try again.`);
      await draft.update(path, Buffer.from(bom + after));
    }
  };
}

function outcomeOf(input: Rename, run: Run, options: CodeOptions): Promise<Renamed> {
  const outcome =
    outcomes(run.conversation).get(input) ??
    realPathOf(pathIn(run, input.path)).then((realPath) =>
      withSession(serverFor(realPath, options, run.services), run, (session) => workOut(session, realPath, input, run)),
    );
  outcomes(run.conversation).set(input, outcome);
  return outcome;
}

/** Edits are positions in the server's copy of a file. So it is asked again until it has been shown each one. */
async function workOut(session: Session, realPath: string, at: Rename, { signal }: Run): Promise<Renamed> {
  if (!/^\S+$/.test(at.new_name)) throw new Error('The new name must be one word.');
  const spot = await atDeclaration(session, { realPath, at, signal });
  const shown = new Map<string, TextDocument>();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const answer = await askAt<WorkspaceEdit>(session, 'textDocument/rename', spot, { newName: at.new_name });
    const edits = editsByFile(answer ?? {});
    if (edits.size === 0) throw new Error('The language server finds nothing there that can be renamed.');
    if (edits.size > MOST_FILES)
      throw new Error(`The rename reaches ${edits.size} files, and the most is ${MOST_FILES}.`);
    const paths = [...edits.keys()].sort();
    if (paths.every((path) => shown.get(path) === session.open(path))) {
      return paths.map((path) => {
        const document = shown.get(path) as TextDocument;
        return { path, before: document.getText(), after: TextDocument.applyEdits(document, edits.get(path) ?? []) };
      });
    }
    for (const path of paths) shown.set(path, session.open(path));
  }
  throw new Error('The files keep changing. Nothing was written. Try again.');
}

/** Asked where a name is imported, a server would only give it an alias in that one file. */
async function atDeclaration(session: Session, spot: Spot): Promise<Spot> {
  const [place, ...others] = locationsOf(await askAt<Places>(session, 'textDocument/definition', spot));
  if (!place?.uri.startsWith('file:') || others.length > 0 || place.uri.includes('/node_modules/')) return spot;
  const realPath = fileURLToPath(place.uri);
  if (session.open(realPath).getText(place.range) !== spot.at.symbol?.split('.').at(-1)) return spot;
  const { line, character } = place.range.start;
  return { ...spot, realPath, at: { path: realPath, line: line + 1, column: character + 1 } };
}

function editsByFile({ changes = {}, documentChanges }: WorkspaceEdit): Map<string, TextEdit[]> {
  const entries =
    documentChanges?.map((change): [string, TextEdit[]] => {
      if ('edits' in change) return [change.textDocument.uri, change.edits as TextEdit[]];
      throw new Error('This rename would also move files, which is not supported. Nothing was written.');
    }) ?? Object.entries(changes);
  const byFile = new Map<string, TextEdit[]>();
  for (const [uri, edits] of entries)
    byFile.set(fileURLToPath(uri), [...(byFile.get(fileURLToPath(uri)) ?? []), ...edits]);
  return byFile;
}
