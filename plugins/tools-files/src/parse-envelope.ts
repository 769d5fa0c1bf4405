import { addHunkLine, badLine, isSpacing, type FilePatch, type Hunk } from './file-patch.ts';

/** Reads the form that starts with `*** Begin Patch`. */
export function parseEnvelope(lines: readonly string[]): FilePatch[] {
  const files: FilePatch[] = [];
  const start = lines.findIndex((line) => line.trim() === '*** Begin Patch');
  const end = lines.findLastIndex((line) => line.trimEnd() === '*** End Patch');
  if (end < start) throw new Error('The patch has no "*** End Patch" line, so it may be cut short. Send all of it.');

  for (let index = start + 1; index < end; index++) {
    const line = lines[index] ?? '';
    const [, action, path] = /^\*\*\* (Add File|Update File|Delete File|Move to): *(\S.*)$/.exec(line.trimEnd()) ?? [];
    const file = files.at(-1);
    if (isSpacing(lines, index, /^(\*\*\* |@@)/)) continue;
    if (action === 'Add File') files.push({ to: path, hunks: [] });
    else if (action === 'Update File') files.push({ from: path, to: path, hunks: [] });
    else if (action === 'Delete File') files.push({ from: path, hunks: [] });
    else if (!file)
      throw badLine(index, line, '"*** Add File: ", "*** Update File: " or "*** Delete File: " and a path');
    else if (action === 'Move to' && file.from && file.to) file.to = path;
    else if (line.trimEnd() === '*** End of File') currentHunk(file).atEnd = true;
    else if (line.startsWith('@@')) startHunk(file, line);
    else if (!addHunkLine(currentHunk(file), !file.from && line === '' ? '+' : line)) {
      throw badLine(index, line, 'a line that starts with " ", "-", "+" or "@@"');
    }
  }
  return files;
}

function currentHunk({ hunks }: FilePatch): Hunk {
  if (hunks.length === 0) hunks.push({ lines: [], anchors: [] });
  return hunks.at(-1) as Hunk;
}

function startHunk(file: FilePatch, line: string): void {
  if (currentHunk(file).lines.length > 0) file.hunks.push({ lines: [], anchors: [] });
  const anchor = line.replace(/^@@( -\d+(,\d+)? \+\d+(,\d+)? @@.*)?/, '').trim();
  if (anchor) currentHunk(file).anchors.push(anchor);
}
