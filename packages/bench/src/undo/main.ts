// Measures what undo adds to a command, through the built CLI: the same script of commands with the plugin on and off.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../../cli/bundle/troupe.js', import.meta.url));
const COMMANDS = 11;
const MESSAGES = 5;
const SNAPSHOTS_PER_COMMAND = 2;
const FILES_PER_FOLDER = 20;
const IGNORED = ['node_modules/', 'dist/', 'coverage/', '*.log', '*.tmp', '.env*', '/build', '**/cache/*.bin'];

/** The most that a snapshot after the first may take, by the number of files. */
const TARGETS_MS = new Map([
  [1000, 30],
  [100_000, 500],
]);

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function makeRepository(cwd: string, files: number, env: NodeJS.ProcessEnv): void {
  write(join(cwd, '.gitignore'), IGNORED.join('\n'));
  for (let file = 0; file < files; file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    const path = join(cwd, 'packages', `p${folder % 50}`, 'src', `m${folder}`, `file-${file}.ts`);
    write(path, `export const value${file} = ${file};\n`.repeat(40));
  }
  for (const args of [['init'], ['add', '.']]) execFileSync('git', args, { cwd, env, stdio: 'ignore' });
}

/** How long each command of one message took, in a new process. */
function timeMessage(root: string, env: NodeJS.ProcessEnv, isOn: boolean): number[] {
  const script = join(root, 'script.json');
  const numbered = (turn: number): object => ({
    calls: [{ name: 'shell', input: { command: `echo ${turn} >> changed.txt` } }],
  });
  write(script, JSON.stringify([...Array.from({ length: COMMANDS }, (_, turn) => numbered(turn)), 'Done.']));
  write(join(root, 'home/.config/troupe/config.json'), JSON.stringify({ plugins: { undo: isOn } }));
  const args = ['run', '--model', `script/${script}`, '--permission-mode', 'full-access', '-o', 'stream-json', 'Go.'];
  const output = execFileSync(process.execPath, [CLI, ...args], { cwd: join(root, 'project'), env, input: '' });
  const events = String(output)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { type: string; time: string; receipt?: { filesChanged: string[] } });
  if (isOn && events.at(-1)?.receipt?.filesChanged[0] !== 'changed.txt') throw new Error('Nothing was recorded.');
  const timesOf = (type: string): number[] =>
    events.filter((event) => event.type === type).map(({ time }) => Date.parse(time));
  const starts = timesOf('tool-start');
  return timesOf('tool-end').map((end, index) => end - (starts[index] ?? NaN));
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

function measure(files: number): { first: number; opening: number; later: number } {
  const root = mkdtempSync(join(tmpdir(), 'troupe-bench-undo-'));
  const env = { PATH: process.env.PATH, HOME: join(root, 'home') };
  try {
    makeRepository(join(root, 'project'), files, env);
    const [firstEver = NaN] = timeMessage(root, env, true);
    const pairs = Array.from({ length: MESSAGES }, () => ({
      on: timeMessage(root, env, true),
      off: timeMessage(root, env, false),
    }));
    const added = (pick: (times: number[]) => number[]): number =>
      median(pairs.flatMap(({ on }) => pick(on))) - median(pairs.flatMap(({ off }) => pick(off)));
    const later = added((times) => times.slice(1)) / SNAPSHOTS_PER_COMMAND;
    const plainOpening = median(pairs.flatMap(({ off }) => off.slice(0, 1)));
    return { first: firstEver - plainOpening - later, opening: added((times) => times.slice(0, 1)) - later, later };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
console.log('| Files | The first snapshot | The first of a later process | Any other | Target |');
console.log('| --- | --- | --- | --- | --- |');
for (const [files, target] of TARGETS_MS) {
  const { first, opening, later } = measure(files);
  const cells = [first, opening, later, target].map((ms) => `${Math.round(ms)} ms`);
  console.log(`| ${[files.toLocaleString('en'), ...cells].join(' | ')} |`);
  if (!(later < target)) process.exitCode = 1;
}
