import { createHash } from 'node:crypto';
import { dirname, join, relative } from 'node:path';
import { phases, type Effect, type Middleware, type Run } from '@troupejs/core';
import { formatsOf, type Instruction } from '@troupejs/kit/contracts';
import { displayPath, foldersUpToRoot, isInside, resolvePath } from '@troupejs/kit/files';
import { userMessage } from '@troupejs/kit/text';
import { pathIn, perRun } from '@troupejs/kit/tools';
import { sinceSummary } from '../view.ts';
import { merged, sourcesFor } from './shared.ts';
import { instructionsFor, standingIn } from './standing.ts';
import { identityOf, isFile, tell, warnOf } from './telling.ts';

const MOST_WORDS = 50;

const progressOf = perRun(() => ({
  /** The instructions of each folder that has been looked at. */
  folders: new Map<string, Promise<readonly Instruction[]>>(),
  /** Posted, and not yet in the history. */
  posted: new Set<string>(),
  queue: Promise.resolve(),
}));

/** Tells a rule, or a folder's instructions, when a file that they cover is first touched. The prompt stays as it is. */
export const instructionsOnTouch: Middleware = {
  name: 'instructions-on-touch',
  order: phases.extend,
  async perform({ effects }, run, next) {
    const result = await next();
    const files = result.isError ? [] : effects.flatMap((effect) => filesOf(effect, run));
    if (files.length === 0) return result;
    // One at a time, or calls that run together would each find the same rule untold.
    const progress = progressOf(run);
    const done = progress.queue.then(() => tellAbout(files, run));
    progress.queue = done.catch(() => undefined);
    await done;
    return result;
  },
  event(event, run) {
    if (event.type === 'message' && event.message.role === 'user' && event.message.meta?.instructions) {
      progressOf(run).posted.clear();
    }
  },
};

/** As paths in the project, also for an agent that works in a worktree of it. */
function filesOf(effect: Effect, run: Run): string[] {
  const { cwd, home, projectRoot } = run.services.environment;
  let paths: string[] = [];
  if (effect.type === 'read' || effect.type === 'write') paths = [pathIn(run, effect.path)];
  if (effect.type === 'execute') {
    const words = effect.command.split(/[\s;|&<>()"']+/, MOST_WORDS).filter((word) => /^[^-].*[./]/.test(word));
    paths = words.map((word) => resolvePath(word, pathIn(run, effect.cwd ?? '.'), home));
  }
  return paths
    .filter((path) => effect.type === 'write' || isFile(path))
    .map((path) => (run.cwd !== cwd && isInside(run.cwd, path) ? join(cwd, relative(run.cwd, path)) : path))
    .filter((path) => isInside(projectRoot, path));
}

async function tellAbout(files: readonly string[], run: Run): Promise<void> {
  const { environment } = run.services;
  const scoped = (await instructionsFor(run)).instructions.filter(({ paths }) => paths !== undefined);
  const covering: Instruction[] = [];
  const example = new Map<string, string>();
  for (const file of files) {
    const candidates = [...(await instructionsAbove(file, run)), ...scoped];
    const needsGlobs = candidates.some(({ paths }) => paths !== undefined);
    const found = needsGlobs ? (await import('./globs.ts')).covering(candidates, file, run) : candidates;
    for (const { path } of found) example.set(path, file);
    covering.push(...found);
  }
  const [first] = example.values();
  if (first === undefined) return;

  const { posted } = progressOf(run);
  const standing = new Set((await standingIn(run)).map(identityOf));
  const sent = new Set([...sentInView(run), ...posted]);
  const due = await tell(
    covering,
    (identity) => standing.has(identity) || sent.has(digestOf(identity)),
    run.services,
    run,
  );
  if (due.length === 0) return;
  const digests = due.map((each) => digestOf(identityOf(each)));
  for (const digest of digests) posted.add(digest);
  const shown = (path: string): string => displayPath(path, environment);
  const texts = due.map(
    ({ path, text }) =>
      `Instructions from ${shown(path)}, for files like ${shown(example.get(path) ?? first)}:\n\n${text}`,
  );
  run.post(userMessage(texts.join('\n\n'), { instructions: digests }));
}

/** Those of the folders that hold a file, outermost first. The working folder and those above it are told from the start. */
async function instructionsAbove(file: string, run: Run): Promise<Instruction[]> {
  const { cwd, projectRoot } = run.services.environment;
  const { folders } = progressOf(run);
  const found: Instruction[] = [];
  for (const folder of foldersUpToRoot({ cwd: dirname(file), projectRoot }).reverse()) {
    if (isInside(folder, cwd)) continue;
    // What a dependency ships is not the team's word.
    if (folder.endsWith('/node_modules')) break;
    const instructions = folders.get(folder) ?? readFolder(folder, run);
    folders.set(folder, instructions);
    found.push(...(await instructions));
  }
  return found;
}

async function readFolder(folder: string, run: Run): Promise<readonly Instruction[]> {
  const sources = sourcesFor(formatsOf(run.agent), run.services);
  const { instructions, diagnostics } = merged(
    await Promise.all(sources.flatMap((source) => source.loadIn?.(folder) ?? [])),
  );
  warnOf(diagnostics, run);
  return instructions;
}

/** Going by the history, a resume does not repeat a rule, and a summary does not lose one. */
function sentInView({ conversation: { messages } }: Run): string[] {
  return sinceSummary(messages).flatMap((message) =>
    message.role === 'user' ? ((message.meta?.instructions as string[] | undefined) ?? []) : [],
  );
}

function digestOf(identity: string): string {
  return createHash('sha256').update(identity).digest('base64url').slice(0, 16);
}
