import { inFolder } from '../disk.ts';
import { isFolder, type Gap, type Reason } from '../version.ts';

/** A file, link or folder as a scan found it. What has not changed is the same object in the next scan's tree. */
export interface Entry {
  readonly name: string;
  readonly mode: number;
  readonly inode: number;
  /** Differs after any change, unless the entry `isHot`. */
  readonly stamp: number;
  /** With `at`, where its bytes are in the baseline's pack. Both are set when they have been copied. */
  size: number;
  at: number;
  reason?: Reason;
  /** It had changed so lately that another change might leave the same stamp. */
  readonly isHot?: true;
  readonly entries?: readonly Entry[];
  /** The key of the ignore rules that its entries were judged by. */
  readonly rules?: string;
}

export interface Difference {
  readonly changes: { readonly path: string; readonly before?: Entry; readonly after?: Entry }[];
  readonly gaps: Gap[];
}

export function compare(before: Entry, after: Entry): Difference {
  const difference: Difference = { changes: [], gaps: [] };
  const visit = (path: string, old: Entry | undefined, next: Entry | undefined): void => {
    if (old === next) return;
    // A file that has only stopped being ignored is not new, and an undo must not delete it.
    const reason = old?.reason ?? next?.reason;
    if (reason) {
      if (old?.stamp !== next?.stamp) difference.gaps.push({ path, reason });
      return;
    }
    const isAlike = old?.mode === next?.mode && (isFolder(old) || (old?.at === next?.at && old?.size === next?.size));
    if (!isAlike && path !== '') difference.changes.push({ path, before: old, after: next });
    const [olds, nexts] = [byName(old), byName(next)];
    for (const name of new Set([...olds.keys(), ...nexts.keys()])) {
      visit(inFolder(path, name), olds.get(name), nexts.get(name));
    }
  };
  visit('', before, after);
  return difference;
}

export function byName(folder: Entry | undefined): Map<string, Entry> {
  return new Map(folder?.entries?.map((entry) => [entry.name, entry]));
}
