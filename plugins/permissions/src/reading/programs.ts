import { readArguments, type Arguments } from './flags.ts';
import type { PlainWord } from './plain.ts';

/** What a command looks at. */
export interface Look {
  readonly paths: readonly PlainWord[];
  /** `names`: it shows no file's text. `files`: that of these files. `trees`: also that of all below these folders. */
  readonly depth: 'names' | 'files' | 'trees';
}

type Reader = (words: readonly PlainWord[]) => Look | undefined;

const HERE: PlainWord = { value: '.', isGlob: false };
const NOTHING: Look = { paths: [], depth: 'names' };

const SEARCH_FLAGS = `-i -v -w -x -n -c -l -o -q -F -P -H -a -b -s -e= -m= -A= -B= -C= --color? --line-number --count
  --ignore-case --invert-match --word-regexp --line-regexp --fixed-strings --files-with-matches --files-without-match
  --only-matching --quiet --with-filename --no-filename --regexp= --max-count= --after-context= --before-context=`;
const GREP_FLAGS = `${SEARCH_FLAGS} -r -E -G -I -L -h --recursive --extended-regexp --include= --exclude=
  --exclude-dir=`;
const RG_FLAGS = `${SEARCH_FLAGS.replace('--color?', '--color=')} -S -N -I -U -u -g= -t= -T= -M= --context= --glob= --iglob=
  --type= --type-not= --hidden --no-ignore --files --smart-case --heading --no-heading --no-line-number --column
  --vimgrep --json --multiline --count-matches --max-depth= --max-columns= --sort= --no-messages`;
const FIND_TESTS = /^(-(not|and|or|a|o|print0?|prune|empty|ls|quit|depth|xdev)|[!()])$/;
const FIND_TESTS_WITH_VALUE = /^-(i?name|i?path|i?regex|type|m(ax|in)depth|size|mtime|mmin|perm)$/;
/** Only ranges of lines, since other sed scripts can write files and run commands. */
const PRINTS_LINES = /^((\d+|\$)(,(\d+|\$))?p;?)+$/;

/** Each flag is listed, because many programs have one that writes, runs a program, follows links or never ends. */
const PROGRAMS: Readonly<Record<string, Reader>> = {
  echo: ignoring,
  true: ignoring,
  false: ignoring,
  pwd: withoutPaths('-L -P'),
  which: withoutPaths('-a'),
  basename: withoutPaths(''),
  dirname: withoutPaths(''),
  tr: withoutPaths('-d -s -c'),
  ls: listing('-1 -a -A -l -h -R -t -r -S -d -F -p -i -n -s -G --all --color? --group-directories-first'),
  du: listing('-s -h -a -c -k -m -d= --max-depth='),
  stat: listing('-c= --format='),
  realpath: listing(''),
  cat: showing('-n -b -s -A -e -t -v -E -T'),
  head: showing('-# -n= -c= -q -v --lines= --bytes='),
  tail: showing('-# -n= -c= -q -v --lines= --bytes='),
  wc: showing('-l -w -c -m -L --lines --words --bytes'),
  nl: showing('-b= -w='),
  cut: showing('-d= -f= -c= -b= -s'),
  sort: showing('-n -r -u -f -h -V -b -s -k= -t='),
  file: showing('-b -i'),
  diff: showing('-u -q -w -b -B -i -y -U= --brief --unified? --color?'),
  // A second file is where it writes.
  uniq: taking('-c -d -u -i', ({ operands }) =>
    operands.length > 1 || operands[0]?.isGlob ? undefined : { paths: operands, depth: 'files' },
  ),
  sed: taking('-n', ({ operands: [script, ...paths] }) =>
    PRINTS_LINES.test(script?.value ?? '') ? { paths, depth: 'files' } : undefined,
  ),
  grep: taking(GREP_FLAGS, (given) => search(given, given.flags.has('-r') || given.flags.has('--recursive'))),
  rg: taking(RG_FLAGS, (given) => (given.flags.has('--files') ? namesIn(given) : search(given, true))),
  find,
  tree,
};

/** `undefined` for any program or flag that is not known only to read. */
export function lookOf(program: string, words: readonly PlainWord[]): Look | undefined {
  return Object.hasOwn(PROGRAMS, program) ? PROGRAMS[program]?.(words) : undefined;
}

function taking(allowed: string, read: (given: Arguments) => Look | undefined): Reader {
  return (words) => {
    const given = readArguments(words, allowed);
    const look = given && read(given);
    return look && { ...look, paths: [...look.paths, ...given.strays] };
  };
}

function ignoring(words: readonly PlainWord[]): Look | undefined {
  return words.some(({ isGlob }) => isGlob) ? undefined : NOTHING;
}

function withoutPaths(allowed: string): Reader {
  return taking(allowed, ({ operands }) => ignoring(operands));
}

function listing(allowed: string): Reader {
  return taking(allowed, namesIn);
}

function showing(allowed: string): Reader {
  return taking(allowed, ({ operands }) => ({ paths: operands, depth: 'files' }));
}

function namesIn({ operands }: Arguments): Look {
  return { paths: operands.length > 0 ? operands : [HERE], depth: 'names' };
}

function search({ flags, operands }: Arguments, isRecursive: boolean): Look | undefined {
  const hasPattern = flags.has('-e') || flags.has('--regexp');
  if (!hasPattern && operands[0]?.isGlob) return undefined;
  const paths = operands.slice(hasPattern ? 0 : 1);
  if (!isRecursive) return { paths, depth: 'files' };
  // A shell may drop a glob that matches nothing, which leaves the whole folder to search.
  return { paths: paths.every(({ isGlob }) => isGlob) ? [...paths, HERE] : paths, depth: 'trees' };
}

function find(words: readonly PlainWord[]): Look | undefined {
  const firstTest = words.findIndex(({ value }) => /^[-!(]/.test(value));
  const paths = firstTest < 0 ? words : words.slice(0, firstTest);
  const tests = words.slice(paths.length);
  if (tests.some(({ isGlob }) => isGlob)) return undefined;
  for (let test; (test = tests.shift());) {
    if (FIND_TESTS_WITH_VALUE.test(test.value)) tests.shift();
    else if (!FIND_TESTS.test(test.value)) return undefined;
  }
  return { paths: paths.length > 0 ? paths : [HERE], depth: 'names' };
}

/** It reads `-Lo 1 out` as two flags with a value each, and not as `-L` with the value `o`. */
function tree(words: readonly PlainWord[]): Look | undefined {
  if (words.some(({ value }) => /^-[a-zA-Z]*[LIP]./s.test(value))) return undefined;
  return listing('-a -d -f -F -i -L= -I= -P= --dirsfirst --gitignore --noreport')(words);
}
