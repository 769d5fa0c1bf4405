import { addHunkLine, badLine, isSpacing, type FilePatch, type Hunk } from './file-patch.ts';

/** Reads a unified diff. The counts in a hunk's header are not relied on, because models get them wrong. */
export function parseUnified(lines: readonly string[]): FilePatch[] {
  const files: FilePatch[] = [];
  let hunk: Hunk | undefined;
  let [header, inGitHeader] = ['', false];

  for (let index = 0; index < lines.length; index++) {
    const [line = '', second = '', third = ''] = lines.slice(index, index + 3);
    const file = files.at(-1);
    if (isSpacing(lines, index, /^(diff |--- |@@)/)) continue;
    if (line.startsWith('diff --git ')) {
      const [, from = '', to = ''] = /^diff --git (.+) ("?b\/.+)$/.exec(line) ?? [];
      files.push({ ...pathsOf(from, to), hunks: [] });
      [hunk, inGitHeader] = [undefined, true];
    } else if (
      line.startsWith('--- ') &&
      second.startsWith('+++ ') &&
      third.startsWith('@@') &&
      !endsHunk(line, second, hunk, header)
    ) {
      const paths = pathsOf(line.slice(4), second.slice(4));
      if (inGitHeader && file) Object.assign(file, paths);
      // Outside git, two names mean an old and a new copy of one file, and not a move.
      else files.push({ from: paths.from && (paths.to ?? paths.from), to: paths.to, hunks: [] });
      [hunk, inGitHeader] = [undefined, false];
      index++;
    } else if (line.startsWith('@@') && file) {
      hunk = { lines: [], anchors: [], near: startOf(line) };
      header = line;
      file.hunks.push(hunk);
    } else if (/^(Binary files |GIT binary patch|copy from )/.test(line)) {
      throw badLine(index, line, 'a change to text: binary changes and copies are not supported');
    } else if (/^(diff |Index: |```)/.test(line)) {
      hunk = undefined;
    } else if (hunk) {
      if (!addHunkLine(hunk, line)) throw badLine(index, line, 'a line that starts with " ", "-", "+" or "@@"');
    } else if (inGitHeader && file) {
      readGitHeader(file, line, index);
    }
  }
  return files;
}

/** A hunk that ends by replacing `-- a` with `++ b` looks like the start of another file. Only its counts can tell. */
function endsHunk(removed: string, added: string, hunk: Hunk | undefined, header: string): boolean {
  const [counted, olds = 1, news = 1] = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(header) ?? [];
  const { from, to } = pathsOf(removed.slice(4), added.slice(4));
  if (!hunk || !counted || !from || !to || from === to) return false;
  const without = (kind: string): number => hunk.lines.filter((line) => line.kind !== kind).length;
  return without('+') + 1 === Number(olds) && without('-') + 1 === Number(news);
}

function startOf(header: string): number | undefined {
  const [, line, count] = /^@@ -(\d+)(?:,(\d+))?/.exec(header) ?? [];
  // A hunk that takes no lines is numbered by the line ahead of it.
  return line === undefined ? undefined : Math.max(0, Number(line) - (count === '0' ? 0 : 1));
}

function readGitHeader(file: FilePatch, line: string, index: number): void {
  if (line.startsWith('new file mode ')) file.from = undefined;
  if (line.startsWith('deleted file mode ')) file.to = undefined;
  if (line.startsWith('rename from ')) file.from = unquoted(line.slice('rename from '.length));
  if (line.startsWith('rename to ')) file.to = unquoted(line.slice('rename to '.length));
  const [, mode] = /^new (?:file )?mode (\d+)/.exec(line) ?? [];
  if (mode === '100755') file.mode = 0o755;
  else if (mode === '100644') file.mode = file.from === undefined ? undefined : 0o644;
  else if (mode) throw badLine(index, line, 'the mode of a regular file');
}

function pathsOf(...headers: [string, string]): Pick<FilePatch, 'from' | 'to'> {
  const [from, to] = headers
    .map((header) => unquoted(header.replace(/\t.*/, '').trim()))
    .map((path) => (path === '/dev/null' ? undefined : path));
  const isPrefixed = (from?.startsWith('a/') ?? true) && (to?.startsWith('b/') ?? true);
  return isPrefixed ? { from: from?.slice(2), to: to?.slice(2) } : { from, to };
}

/** Git quotes an unusual name as C would, with octal bytes. */
function unquoted(path: string): string {
  if (!/^".*"$/.test(path)) return path;
  const escapes: Record<string, string> = { t: '\t', n: '\n' };
  const bytes = Buffer.from(path.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
