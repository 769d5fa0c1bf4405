import type { Reply, Script } from '../model-server.ts';
import type { Trial } from '../trial.ts';
import { ANSWER, token } from './workload.ts';

export interface SourceFile {
  readonly path: string;
  /** It is in this file and nowhere else. */
  readonly proof: string;
}

/** Each is about 400 bytes. */
export function writeSourceFiles(trial: Trial, count: number): SourceFile[] {
  return Array.from({ length: count }, (_, index) => {
    const proof = token();
    const lines = Array.from({ length: 10 }, (__, line) => `export const value${line} = ${index} * ${line} + 1000;`);
    return { proof, path: trial.write(`src/file-${index}.ts`, `${lines.join('\n')}\n// ${proof}\n`) };
  });
}

export function countProofs(files: readonly SourceFile[], results: readonly string[]): number {
  const history = results.join('\n');
  return files.filter(({ proof }) => history.includes(proof)).length;
}

/** Reads one file a turn, moving on only when the last one's token came back. */
export class Reading {
  read = 0;
  inHistory = 0;
  private misses = 0;

  constructor(
    private readonly files: readonly SourceFile[],
    private readonly atEnd = (): Reply => ({ text: ANSWER }),
  ) {}

  readonly script: Script = ({ results, call }) => {
    const asked = this.files[this.read];
    if (asked && results.at(-1)?.includes(asked.proof)) this.read++;
    else if (++this.misses > 5) return { text: 'Giving up.' };
    const next = this.files[this.read];
    if (next) return { calls: call.read(next.path) };
    this.inHistory = countProofs(this.files, results);
    return this.atEnd();
  };
}

/** Reads a file, changes its token, and has a command show the new one, which only a real edit puts there. */
export class Editing {
  checked = 0;
  private turn = 0;

  constructor(private readonly files: readonly SourceFile[]) {}

  readonly script: Script = ({ results, call }) => {
    const [index, step] = [Math.floor(this.turn / 3), this.turn++ % 3];
    const [done, file] = [this.files[index - 1], this.files[index]];
    if (step === 0 && done && results.at(-1)?.includes(edited(done).toUpperCase())) this.checked++;
    if (!file) return { text: ANSWER };
    if (step === 0) return { calls: call.read(file.path) };
    if (step === 1) return { calls: call.edit(file.path, file.proof, edited(file)) };
    return { calls: call.shell(`awk 'END { print toupper($0) }' '${file.path}'`) };
  };
}

function edited({ proof }: SourceFile): string {
  return proof.replace('proof', 'edited');
}

/** Asks for `count` subagents in one turn, and answers once all their results are back. */
export class FanOut {
  isSupported = true;
  returned = 0;
  childSaid = '';
  readonly started = new Set<string>();
  private turns = 0;
  private readonly tasks: readonly { prompt: string; result: string }[];

  constructor(private readonly options: { count: number; agent: string; delayMs: number }) {
    this.tasks = Array.from({ length: options.count }, () => ({
      prompt: `Report on item ${token()}.`,
      result: token(),
    }));
  }

  readonly script: Script = ({ said, results, call }) => {
    const { count, agent, delayMs } = this.options;
    const task = results.length === 0 && this.tasks.find(({ prompt }) => said.includes(prompt));
    if (task) {
      this.started.add(task.prompt);
      this.childSaid = said;
      const calls = call.finish(task.result);
      return { kind: 'child', delayMs, ...(calls.length > 0 ? { calls } : { text: task.result }) };
    }
    if (this.turns++ === 0) {
      const calls = this.tasks.flatMap(({ prompt }) => call.delegate(prompt, agent));
      this.isSupported = calls.length > 0;
      return this.isSupported ? { delayMs, calls } : { text: ANSWER };
    }
    const everything = [said, ...results].join('\n');
    this.returned = this.tasks.filter(({ result }) => everything.includes(result)).length;
    if (this.returned === count) return { delayMs, text: ANSWER };
    const ids = results.flatMap((result) => /"agent_id":\s*"([^"]+)"/.exec(result)?.[1] ?? []);
    const waits = this.turns < 20 ? ids.flatMap((id) => call.wait(id)) : [];
    return waits.length > 0 ? { delayMs, calls: waits } : { delayMs, text: 'Waiting for the subagents.' };
  };
}
