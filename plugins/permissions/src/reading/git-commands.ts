import { readArguments, type Arguments } from './flags.ts';
import type { PlainWord } from './plain.ts';

export interface GitLook {
  /** Revisions are among them, since only git can tell which is which. */
  readonly paths: readonly PlainWord[];
  /** Whose text it shows: no file's, that of the files changed since HEAD, or that of any file at any revision. */
  readonly shows: 'names' | 'changes' | 'history';
}

const SUMMARIES = '--stat? --numstat --shortstat --name-only --name-status --summary';
const DIFF = `${SUMMARIES} -p -u -w -b -U? -M? --patch --unified? --color? --no-color --word-diff? --diff-filter=
  --no-ext-diff --no-renames --ignore-all-space --check`;
const LOG = `${DIFF} -# -n= -s -i -S= -G= --max-count= --oneline --graph --all --decorate? --no-decorate --format? --pretty?
  --abbrev-commit --date= --since= --until= --after= --before= --author= --grep= --reverse --merges --no-merges
  --first-parent --follow --no-patch`;
/** These show or probe the text of files, whatever other flags say. */
const TEXT_FLAGS = ['-p', '-u', '-U', '-S', '-G', '--patch', '--unified', '--word-diff', '--check'];

const SUBCOMMANDS: Readonly<Record<string, readonly [string, (given: Arguments) => GitLook['shows'] | undefined]>> = {
  status: ['-s -b -z -u? --short --branch --porcelain? --untracked-files? --ignored?', () => 'names'],
  'ls-files': ['-c -m -o -d -s --cached --modified --others --deleted --exclude-standard', () => 'names'],
  'rev-parse': ['-q --abbrev-ref --short? --verify --show-toplevel --git-dir --is-inside-work-tree', () => 'names'],
  'merge-base': ['--is-ancestor', () => 'names'],
  // With a name, these would make or change something.
  branch: ['-a -r -v --all --remotes --list --show-current --merged --no-merged --sort= --no-color', onlyListing],
  tag: ['-l --list --sort=', onlyListing],
  remote: ['-v --verbose', onlyListing],
  stash: ['', ({ operands }) => (operands.length === 1 && operands[0]?.value === 'list' ? 'names' : undefined)],
  diff: [`${DIFF} --cached --staged --quiet --exit-code`, (given) => (isSummary(given) ? 'names' : 'changes')],
  log: [LOG, ({ flags }) => (TEXT_FLAGS.some((flag) => flags.has(flag)) ? 'history' : 'names')],
  show: [LOG, () => 'history'],
  blame: ['-w -s -e -L= --date=', () => 'history'],
};

/** `undefined` for any subcommand or flag that is not known only to read. That includes `git -c`. */
export function gitLookOf(words: readonly PlainWord[]): GitLook | undefined {
  const [subcommand, ...rest] = words[0]?.value === '--no-pager' ? words.slice(1) : words;
  const name = subcommand?.value ?? '';
  const [allowed, showsWith] = (Object.hasOwn(SUBCOMMANDS, name) && SUBCOMMANDS[name]) || [];
  const given = allowed === undefined ? undefined : readArguments(rest, allowed);
  const shows = given && showsWith?.(given);
  if (!given || !shows) return undefined;
  // After `--`, the subcommand of `stash` would be a path to put away.
  if (name === 'stash' && rest.length > 1) return undefined;
  return { paths: given.operands, shows };
}

function onlyListing({ operands }: Arguments): 'names' | undefined {
  return operands.length === 0 ? 'names' : undefined;
}

function isSummary({ flags }: Arguments): boolean {
  const hasAny = (names: readonly string[]): boolean => names.some((name) => flags.has(name));
  return hasAny(SUMMARIES.replace('?', '').split(' ')) && !hasAny(TEXT_FLAGS);
}
