import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import type { Run } from '@troupejs/core';
import type { PermissionLayer } from '@troupejs/kit/contracts';
import { isInside, isProjects, realPathOf } from '@troupejs/kit/files';
import type { ShellLine, SimpleCommand } from '../shell-line.ts';
import type { Scene } from '../subjects.ts';
import { gitLookOf } from './git-commands.ts';
import type { PlainWord } from './plain.ts';
import { lookOf } from './programs.ts';
import { changedFiles, quietRepository } from './repository.ts';
import { Sight } from './sight.ts';

/** After one of these, the same words may mean something else. */
const CHANGES_MEANING =
  /^(export|declare|typeset|local|readonly|read|printf|mapfile|getopts|let|unset|set|setopt|shopt|alias|hash|enable|source|\.|exec|cd|pushd|popd|git config)( |$)/;

/** The commands of a line that are known to do nothing but read in the workspace. In any doubt, a command is not one. */
export async function readingCommands(
  line: ShellLine,
  cwd: string,
  layers: readonly PermissionLayer[],
  scene: Scene,
): Promise<SimpleCommand[]> {
  if (!line.isPlain || line.indirect || line.unreadable || line.redirections.length > 0) return [];
  const sight = new Sight(layers, scene);
  if (!(await sight.mayShow(cwd))) return [];
  // A `cd` may fail, or end with its subshell, so the earlier folders still count.
  const folders = [cwd];
  const reading: SimpleCommand[] = [];
  for (const command of line.commands) {
    const [program, ...words] = command.words ?? [];
    const reads = async (): Promise<boolean> => {
      if (!program || program.isGlob || isShadowed(program.value, folders, scene.run)) return false;
      if (program.value === 'cd') return enter(words, folders, sight, scene.run);
      for (const folder of folders) {
        if (!(await onlyReads(program.value, words, folder, sight, scene.run))) return false;
      }
      return true;
    };
    // A path that cannot be followed, or a folder that git does not know, is a doubt like any other.
    if (await reads().catch(() => false)) reading.push(command);
    else if (command.disguises.some((text) => CHANGES_MEANING.test(text))) break;
  }
  return reading;
}

async function onlyReads(
  program: string,
  words: readonly PlainWord[],
  folder: string,
  sight: Sight,
  run: Run,
): Promise<boolean> {
  if (program === 'git') return gitOnlyReads(words, folder, sight, run);
  const look = lookOf(program, words);
  return look !== undefined && sight.covers(look, folder);
}

async function gitOnlyReads(words: readonly PlainWord[], folder: string, sight: Sight, run: Run): Promise<boolean> {
  const [first, place, ...rest] = words;
  if (first?.value === '-C') {
    // Joined as text, so that a link ahead of a `..` is followed first.
    const target = place && !place.isGlob && (isAbsolute(place.value) ? place.value : `${folder}/${place.value}`);
    return !!target && (await sight.mayShow(target)) && gitOnlyReads(rest, await realPathOf(target), sight, run);
  }
  const look = gitLookOf(words);
  if (!look || !(await sight.covers({ paths: look.paths, depth: 'names' }, folder))) return false;
  const repository = await quietRepository(folder, run.services);
  if (!repository) return false;
  const isAllInside = isInside(run.cwd, repository.top);
  if (!isAllInside && !isInside(repository.top, run.cwd)) return false;
  if (look.shows === 'names' || (isAllInside && !sight.hasBlindSpots)) return true;

  // No rule can be held against all that a history has ever had.
  const isOfToday = ({ value }: PlainWord): boolean => value === 'HEAD' || existsSync(join(folder, value));
  const revisions = words.slice(
    0,
    Math.max(
      0,
      words.findIndex(({ value }) => value === '--'),
    ),
  );
  const isOlder = look.paths.some((word) => !isOfToday(word) || (revisions.includes(word) && word.value !== 'HEAD'));
  if (look.shows === 'history' || isOlder) return false;
  for (const path of await changedFiles(repository)) if (!(await sight.mayShow(path))) return false;
  return true;
}

async function enter(words: readonly PlainWord[], folders: string[], sight: Sight, run: Run): Promise<boolean> {
  const [target, ...more] = words;
  if (!target || more.length > 0 || target.isGlob || /^[-+]|(^|\/)\.\.(\/|$)/.test(target.value)) return false;
  if (variable('CDPATH', run) && !isAbsolute(target.value)) return false;
  const places = folders.map((folder) => resolve(folder, target.value)).filter(existsSync);
  for (const place of places) if (!(await sight.mayShow(place))) return false;
  for (const real of await Promise.all(places.map(realPathOf))) if (!folders.includes(real)) folders.push(real);
  return places.length > 0;
}

/** Whether the `PATH` could lead to a program of that name that the project supplies. */
function isShadowed(program: string, folders: readonly string[], run: Run): boolean {
  return (variable('PATH', run) ?? '').split(delimiter).some((entry) =>
    folders.some((folder) => {
      const path = resolve(folder, entry, program);
      if (!existsSync(path)) return false;
      return !isAbsolute(entry) || [path, realpathSync(path)].some((it) => isProjects(it, run.services.environment));
    }),
  );
}

function variable(name: string, { agent, services }: Run): string | undefined {
  return agent.shellEnv?.[name] ?? services.environment.env[name];
}
