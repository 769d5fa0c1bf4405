import { execFile } from 'node:child_process';

/** Runs a program to its end, and gives its output. A failure rejects with all that it printed. */
export function run(
  program: string,
  args: readonly string[],
  options: { cwd: string; env: Record<string, string | undefined> },
) {
  return new Promise<string>((resolve, reject) => {
    execFile(program, args, { ...options, maxBuffer: 64 * 1024 * 1024 }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    }).stdin?.end();
  });
}
