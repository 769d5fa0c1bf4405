import { basename, dirname } from 'node:path';
import type { Run, ToolContext } from '@troupejs/core';
import type { StandardTools } from '@troupejs/kit/contracts';
import { matchGlob } from './match-glob.ts';
import { Page } from './page.ts';
import { findPlace, type Place } from './place.ts';
import { ripgrep } from './ripgrep.ts';
import { Scope } from './scope.ts';

type Search = StandardTools['grep'];

/** What ripgrep printed about a file. Without `rest`, it is binary, and only said to match. */
interface Hit {
  readonly file: string;
  readonly rest?: string;
}

const DEFAULT_LIMIT = 200;
const FOLDERS_AT_ONCE = 200;
const BINARY_REMARK = /^(.*): binary file matches \(found "\\0" byte around offset \d+\)$/;

export async function grep(search: Search, context: ToolContext): Promise<string> {
  const { offset = 0, limit = DEFAULT_LIMIT } = search;
  const { run } = context;
  const place = await findPlace(search.path ?? '.', context);
  const scope = place.stats.isDirectory() ? await Scope.of(place, run) : undefined;
  const found = scope
    ? hitsInFolder(search, place, scope, run)
    : hits(search, ['--', `./${basename(place.realPath)}`], dirname(place.realPath), run);

  const page = new Page(limit > 0 ? limit : Infinity);
  let seen = 0;
  for await (const { file, rest } of found) {
    if (++seen > offset && !page.add(lineOf(place.name(scope ? file : ''), rest, search))) break;
  }
  if (seen === 0) return `No matches.${(await scope?.caveat()) ?? ''}`;
  const empty = `There are only ${seen} result lines.`;
  return page.text({ empty, more: `There is more. Narrow the search, or skip the first ${seen - 1} result lines.` });
}

/** Those in the files that the search takes in and that the call may read. */
async function* hitsInFolder(search: Search, place: Place, scope: Scope, run: Run): AsyncGenerator<Hit> {
  // Given to ripgrep, a pattern such as `**/*` would bring back all that git ignores.
  const chosen = search.glob ? new Set(matchGlob(await scope.files(), search.glob)) : undefined;
  const tracked = new Set(scope.tracked);
  // By their folders, because ripgrep does not hold a file that it is given by name to the language asked for.
  const folders = [...new Set(scope.tracked.map((file) => `./${dirname(file)}`.replace(/\/\.$/, '/')))];
  const passes = [{ targets: [...(scope.isIgnored ? ['--no-ignore'] : []), '--', './'], isForTracked: false }];
  for (let start = 0; start < folders.length; start += FOLDERS_AT_ONCE) {
    const targets = ['--no-ignore', '--max-depth=1', '--', ...folders.slice(start, start + FOLDERS_AT_ONCE)];
    passes.push({ targets, isForTracked: true });
  }

  for (const { targets, isForTracked } of passes) {
    let last = { file: '', isShown: false };
    for await (const hit of hits(search, targets, place.realPath, run)) {
      const { file } = hit;
      if (file !== last.file) {
        const isMeant = tracked.has(file) === isForTracked && chosen?.has(file) !== false;
        last = { file, isShown: isMeant && (await place.permits(file)) };
      }
      if (last.isShown) yield hit;
    }
  }
}

async function* hits(search: Search, targets: readonly string[], cwd: string, run: Run): AsyncGenerator<Hit> {
  const args = [...flagsFor(search), '--regexp', search.pattern, ...targets];
  for await (const records of ripgrep(args, cwd, search.output === 'files' ? '\0' : '\n', run)) {
    for (const record of records) {
      const [path = '', rest] = record.split('\0');
      const file = rest === undefined && search.output !== 'files' ? BINARY_REMARK.exec(path)?.[1] : path;
      if (file !== undefined) yield { file: file.slice('./'.length), rest: rest?.replace(/\r$/, '') };
    }
  }
}

function lineOf(name: string, rest: string | undefined, search: Search): string {
  if (search.output === 'files') return name;
  if (rest === undefined) return `${name}: it matches, but holds a NUL and may be binary, so its lines are not shown.`;
  return search.output === 'count' ? `${name}:${rest}` : contentLine(name, rest, search);
}

function flagsFor({ output, context = 0, before = context, after = context, ...search }: Search): string[] {
  return [
    ['--sort=path', '--with-filename', '--no-heading', '--line-number', '--no-context-separator', '--crlf'],
    // Otherwise one NUL would hide all of a file's matches.
    ['--binary'],
    ['--max-columns=500', '--max-columns-preview', `--before-context=${before}`, `--after-context=${after}`],
    output === 'files' ? ['--files-with-matches'] : [],
    output === 'count' ? ['--count'] : [],
    search.literal ? ['--fixed-strings'] : ['--engine=auto'],
    search.ignore_case ? ['--ignore-case'] : [],
    search.multiline ? ['--multiline', '--multiline-dotall'] : [],
    search.type ? [`--type=${search.type}`] : [],
  ].flat();
}

/** `path:12:text` for a match, and `path-12-text` for a line around one. */
function contentLine(name: string, rest: string, { line_numbers: numbered = true }: Search): string {
  const [prefix = '', mark = ':'] = /^\d+([:-])/.exec(rest) ?? [];
  return name + mark + rest.slice(numbered ? 0 : prefix.length);
}
