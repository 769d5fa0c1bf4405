import { createHash } from 'node:crypto';
import ignore, { type Ignore } from 'ignore';

/** The ignore files that hold in one folder, as one list, so that an inner one can lift what an outer one says. */
export class IgnoreRules {
  /** Equal for equal rules. */
  readonly key: string;
  private matcher: Ignore | undefined;

  constructor(private readonly patterns: readonly string[] = []) {
    this.key = createHash('sha256').update(patterns.join('\n')).digest('base64url').slice(0, 11);
  }

  /** With one more file, whose patterns start at `folder`. */
  and(text: string, folder: string): IgnoreRules {
    const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
    const added = lines.filter((line) => line.trim() && !line.startsWith('#')).map((line) => fromTop(line, folder));
    return added.length > 0 ? new IgnoreRules([...this.patterns, ...added]) : this;
  }

  ignores(path: string, isFolder: boolean): boolean {
    if (this.patterns.length === 0) return false;
    this.matcher ??= ignore({ ignorecase: false, allowRelativePaths: true }).add(this.patterns);
    return this.matcher.ignores(isFolder ? `${path}/` : path);
  }
}

function fromTop(line: string, folder: string): string {
  if (folder === '') return line;
  const sign = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(sign.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  const base = folder.replace(/[\\*?[]/g, '\\$&');
  return `${sign}/${base}/${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
